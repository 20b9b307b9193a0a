package io.millpond.bench.report;

import io.millpond.bench.measure.Figure;
import io.millpond.bench.measure.Unit;
import io.millpond.bench.plan.Kind;
import io.millpond.bench.plan.Score;
import io.millpond.bench.plan.Standings;
import io.millpond.bench.pools.Contender;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.text.FieldPosition;
import java.text.NumberFormat;
import java.text.ParsePosition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.imageio.ImageIO;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.StandardChartTheme;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.LineAndShapeRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws results as PNG files. */
public final class Charts {
    static final String RATES = "rates.png";
    static final String WAITS = "waits.png";

    private static final int WIDTH = 1200;
    private static final Color GREY = new Color(0xB0B7BF);

    private Charts() {}

    /** Draws each chart that has something to show. */
    public static void draw(List<Standings> rows, Path folder) throws IOException {
        List<Standings> contests = rows.stream()
                .filter(standings -> standings.row().kind().columns().get(0) == Figure.RATE)
                .filter(standings ->
                        standings.subject().isPresent() && !standings.peers().isEmpty())
                .toList();
        if (!contests.isEmpty()) {
            save(List.of(rates(contests)), 1, 130 + 44 * contests.size(), folder.resolve(RATES));
        }
        List<JFreeChart> distributions = rows.stream()
                .filter(standings -> standings.row().kind().columns().contains(Figure.WORST))
                .map(Charts::waits)
                .toList();
        if (!distributions.isEmpty()) {
            save(distributions, 2, 470, folder.resolve(WAITS));
        }
    }

    /** Rates differ ten thousandfold between workloads, so each pair of bars has its own scale. */
    @SuppressWarnings("serial")
    private static JFreeChart rates(List<Standings> contests) {
        DefaultCategoryDataset bars = new DefaultCategoryDataset();
        List<List<String>> labels = new ArrayList<>();
        for (Standings standings : contests) {
            Score ours = standings.subject().orElseThrow();
            Score theirs = standings.peers().stream()
                    .max(Comparator.comparingDouble(peer -> peer.get(Figure.RATE)))
                    .orElseThrow();
            double scale = Math.max(ours.get(Figure.RATE), theirs.get(Figure.RATE));
            bars.addValue(
                    ours.get(Figure.RATE) / scale, "Millpond", standings.row().id());
            bars.addValue(
                    theirs.get(Figure.RATE) / scale,
                    "Fastest peer",
                    standings.row().id());
            labels.add(List.of(ours.format(Figure.RATE), peerLabel(theirs)));
        }
        NumberAxis axis = new NumberAxis();
        axis.setRange(0, 1.55);
        axis.setVisible(false);
        BarRenderer renderer = new BarRenderer();
        CategoryPlot plot = new CategoryPlot(bars, new CategoryAxis(), axis, renderer);
        plot.setOrientation(PlotOrientation.HORIZONTAL);
        plot.setRangeGridlinesVisible(false);
        plot.getDomainAxis().setLowerMargin(0.01);
        plot.getDomainAxis().setUpperMargin(0.01);
        JFreeChart chart = chart("Loans per second, each workload on its own scale", plot);
        renderer.setItemMargin(0);
        renderer.setSeriesPaint(0, colour(Contender.MILLPOND));
        renderer.setSeriesPaint(1, GREY);
        renderer.setDefaultPositiveItemLabelPosition(
                new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
        renderer.setDefaultItemLabelsVisible(true);
        renderer.setDefaultItemLabelGenerator(new StandardCategoryItemLabelGenerator() {
            @Override
            public String generateLabel(CategoryDataset dataset, int series, int workload) {
                return labels.get(workload).get(series);
            }
        });
        return chart;
    }

    private static String peerLabel(Score peer) {
        String label = peer.format(Figure.RATE) + "  " + peer.entry().name();
        return peer.get(Figure.STARVED) > 0 ? label + " (starves callers)" : label;
    }

    private static JFreeChart waits(Standings standings) {
        DefaultCategoryDataset points = new DefaultCategoryDataset();
        for (Score score : standings.scores()) {
            for (Figure percentile : Figure.PERCENTILES) {
                points.addValue(
                        Math.max(1, score.get(percentile)), score.entry().name(), percentile.heading());
            }
        }
        LogAxis axis = new LogAxis();
        axis.setTickUnit(new NumberTickUnit(1));
        axis.setNumberFormatOverride(new NanosFormat());
        LineAndShapeRenderer renderer = new LineAndShapeRenderer();
        String measure = standings.row().kind() == Kind.WAITS ? "wait" : "time";
        JFreeChart chart = chart(
                standings.row().id() + ": " + measure + " by percentile",
                new CategoryPlot(points, new CategoryAxis(), axis, renderer));
        for (int series = 0; series < standings.scores().size(); series++) {
            Contender contender = standings.scores().get(series).entry().contender();
            renderer.setSeriesPaint(series, colour(contender));
            renderer.setSeriesStroke(
                    series, new BasicStroke(contender.side() == Contender.Side.MILLPOND ? 3.5f : 1.5f));
        }
        return chart;
    }

    /** Millpond is blue, and a contender keeps its colour from chart to chart. */
    private static Color colour(Contender contender) {
        return switch (contender) {
            case MILLPOND, MILLPOND_REDIS -> new Color(0x0B5CAD);
            case MILLPOND_TICKETS -> new Color(0x56B4E9);
            case MILLPOND_LANE -> new Color(0x0A2540);
            case STORMPOT_NO_EXPIRY, STORMPOT_VIRTUAL, JEDIS -> new Color(0xD55E00);
            case HIKARI_BAG, STORMPOT -> new Color(0xE6A800);
            case COMMONS, STORMPOT_OWN_TAP -> new Color(0xCC79A7);
            case QUEUE_FAIR, CONNECT_PER_THREAD -> new Color(0x009E73);
            case QUEUE_UNFAIR -> new Color(0x7A5230);
            default -> Color.GRAY;
        };
    }

    private static JFreeChart chart(String title, CategoryPlot plot) {
        StandardChartTheme theme = new StandardChartTheme("plain");
        theme.setExtraLargeFont(new Font(Font.SANS_SERIF, Font.BOLD, 18));
        theme.setRegularFont(new Font(Font.SANS_SERIF, Font.PLAIN, 14));
        theme.setPlotBackgroundPaint(Color.WHITE);
        theme.setPlotOutlinePaint(Color.WHITE);
        theme.setRangeGridlinePaint(GREY);
        theme.setBarPainter(new StandardBarPainter());
        JFreeChart chart = new JFreeChart(title, plot);
        theme.apply(chart);
        chart.setPadding(new RectangleInsets(12, 12, 12, 12));
        return chart;
    }

    private static void save(List<JFreeChart> panels, int columns, int panelHeight, Path file) throws IOException {
        int panelWidth = WIDTH / columns;
        int height = panelHeight * ((panels.size() + columns - 1) / columns);
        BufferedImage image = new BufferedImage(WIDTH, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.fillRect(0, 0, WIDTH, height);
        for (int i = 0; i < panels.size(); i++) {
            panels.get(i)
                    .draw(
                            graphics,
                            new Rectangle(
                                    i % columns * panelWidth, i / columns * panelHeight, panelWidth, panelHeight));
        }
        graphics.dispose();
        ImageIO.write(image, "png", file.toFile());
    }

    /** Labels an axis of nanoseconds in whichever unit reads best. */
    @SuppressWarnings({"serial", "JdkObsolete"}) // NumberFormat dictates the StringBuffer
    private static final class NanosFormat extends NumberFormat {
        @Override
        public StringBuffer format(double nanos, StringBuffer text, FieldPosition position) {
            return text.append(Unit.NANOS.format(nanos));
        }

        @Override
        public StringBuffer format(long nanos, StringBuffer text, FieldPosition position) {
            return format((double) nanos, text, position);
        }

        @Override
        public Number parse(String text, ParsePosition position) {
            throw new UnsupportedOperationException("An axis only writes its labels");
        }
    }
}
