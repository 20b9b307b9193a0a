package io.millpond;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.jspecify.annotations.Nullable;

/** A pool's MBean. It is dynamic so that a console's one request for all attributes costs one snapshot. */
final class PoolBean implements DynamicMBean {
    private static final List<Figure> FIGURES = List.of(
            new Figure("MaxSize", int.class, "The maximum; for a keyed pool, over all keys", PoolStats::maxSize),
            new Figure("MinIdle", int.class, "Spare resources to keep ready", PoolStats::minIdle),
            new Figure("Total", int.class, "Resources: idle, active and reserved", PoolStats::total),
            new Figure("Idle", int.class, "Resources ready to lend", PoolStats::idle),
            new Figure("Active", int.class, "Resources on loan", PoolStats::active),
            new Figure("Reserved", int.class, "Unlent resources in lanes", PoolStats::reserved),
            new Figure("Waiting", int.class, "Callers waiting", PoolStats::waiting),
            new Figure("Creating", int.class, "Creates in progress", PoolStats::creating),
            new Figure("Destroying", int.class, "Resources being destroyed", PoolStats::destroying),
            new Figure("Hung", int.class, "Calls still running past callTimeout", PoolStats::hung),
            new Figure("Acquired", long.class, "Loans begun", PoolStats::acquired),
            new Figure("Timeouts", long.class, "Callers that timed out", PoolStats::timeouts),
            new Figure("Refusals", long.class, "Callers refused by maxWaiters or failFast", PoolStats::refusals),
            new Figure("Created", long.class, "Resources made", PoolStats::created),
            new Figure("CreateFailures", long.class, "Creates that failed or hung", PoolStats::createFailures),
            new Figure("Destroyed", long.class, "Resources destroyed", PoolStats::destroyed),
            new Figure("HungCalls", long.class, "Calls that outlived callTimeout", PoolStats::hungCalls),
            new Figure("Leaks", long.class, "Loans that outlived leakThreshold", PoolStats::leaks),
            new Figure("Waits", long.class, "Callers that had to wait", PoolBean::waitCount),
            millis("MeanWaitMillis", "The mean wait", PoolStats::waits, Timings::mean),
            millis("MaxWaitMillis", "The longest wait", PoolStats::waits, Timings::max),
            millis("MeanHoldMillis", "The mean loan, with holdTiming", PoolStats::holds, Timings::mean),
            millis("MaxHoldMillis", "The longest loan, with holdTiming", PoolStats::holds, Timings::max),
            new Figure("Suspended", boolean.class, "Whether lending is suspended", PoolStats::suspended),
            new Figure("Healthy", boolean.class, "Whether there is no problem", PoolStats::healthy),
            new Figure("Problem", String.class, "Why the pool is not healthy, or empty", PoolBean::problem));

    private static final MBeanOperationInfo[] OPERATIONS = {
        action(
                "resize",
                "Changes the sizes; for a keyed pool, those of each key",
                new MBeanParameterInfo("minIdle", "int", "Spare resources to keep ready"),
                new MBeanParameterInfo("maxSize", "int", "The most resources at once")),
        action("refresh", "Replaces every resource, and lets loans finish"),
        action("suspend", "Stops lending and creating; callers wait"),
        action("resume", "Undoes suspend"),
        new MBeanOperationInfo(
                "loans", "Lists the loans, oldest first", null, String[].class.getName(), MBeanOperationInfo.INFO)
    };

    private final ManagedPool pool;
    private final Consumer<Exception> onFailure;
    private @Nullable ObjectName registeredAs;

    private record Figure(String name, Class<?> type, String description, Function<PoolStats, Object> read) {
        MBeanAttributeInfo info() {
            return new MBeanAttributeInfo(name, type.getName(), description, true, false, false);
        }
    }

    /** Trouble with the MBean server is reported, and does not keep the pool from opening or closing. */
    PoolBean(ManagedPool pool, Consumer<Exception> onFailure) {
        this.pool = pool;
        this.onFailure = onFailure;
    }

    /** Registers with the platform's server. Later pools of one name are numbered from 2. */
    void register() {
        String base = "io.millpond:type=Pool,name=" + ObjectName.quote(pool.name());
        for (int instance = 1; registeredAs == null; instance++) {
            try {
                ObjectName name = new ObjectName(instance == 1 ? base : base + ",instance=" + instance);
                registeredAs = ManagementFactory.getPlatformMBeanServer()
                        .registerMBean(this, name)
                        .getObjectName();
            } catch (InstanceAlreadyExistsException taken) {
                // Try the next number.
            } catch (JMException | RuntimeException failure) {
                onFailure.accept(failure);
                return;
            }
        }
    }

    void unregister() {
        try {
            if (registeredAs != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(registeredAs);
            }
        } catch (JMException | RuntimeException failure) {
            onFailure.accept(failure);
        }
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo[] attributes = FIGURES.stream().map(Figure::info).toArray(MBeanAttributeInfo[]::new);
        return new MBeanInfo(ManagedPool.class.getName(), "A Millpond pool", attributes, null, OPERATIONS, null);
    }

    @Override
    public Object getAttribute(String name) throws AttributeNotFoundException {
        Figure figure = find(name).orElseThrow(() -> new AttributeNotFoundException("There is no attribute " + name));
        return figure.read.apply(pool.stats());
    }

    @Override
    public AttributeList getAttributes(String[] names) {
        PoolStats stats = pool.stats();
        return new AttributeList(Arrays.stream(names)
                .flatMap(name -> find(name).stream())
                .map(figure -> new Attribute(figure.name, figure.read.apply(stats)))
                .toList());
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException(
                attribute.getName() + " cannot be set; the resize operation changes sizes");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public @Nullable Object invoke(String operation, Object @Nullable [] arguments, String @Nullable [] signature)
            throws ReflectionException {
        Object[] given = arguments == null ? new Object[0] : arguments;
        switch (operation + "/" + given.length) {
            case "resize/2" -> pool.resize(size("minIdle", given[0]), size("maxSize", given[1]));
            case "refresh/0" -> pool.refresh();
            case "suspend/0" -> pool.suspend();
            case "resume/0" -> pool.resume();
            case "loans/0" -> {
                return pool.loans().stream().map(PoolBean::describe).toArray(String[]::new);
            }
            default -> {
                String message = "There is no operation " + operation + " with " + given.length + " arguments";
                throw new ReflectionException(new NoSuchMethodException(operation), message);
            }
        }
        return null;
    }

    private static int size(String name, Object argument) {
        if (argument instanceof Integer size) {
            return size;
        }
        throw new IllegalArgumentException(name + " must be an int");
    }

    private static String describe(Loan loan) {
        return loan.holder() + " for " + loan.heldFor().toMillis() + " ms";
    }

    private static long waitCount(PoolStats stats) {
        return stats.waits().count();
    }

    private static String problem(PoolStats stats) {
        return stats.problem().orElse("");
    }

    private static Optional<Figure> find(String name) {
        return FIGURES.stream().filter(figure -> figure.name.equals(name)).findFirst();
    }

    private static Figure millis(
            String name, String description, Function<PoolStats, Timings> timings, Function<Timings, Duration> pick) {
        return new Figure(name, double.class, description, timings.andThen(pick).andThen(time -> time.toNanos() / 1e6));
    }

    private static MBeanOperationInfo action(String name, String description, MBeanParameterInfo... parameters) {
        return new MBeanOperationInfo(name, description, parameters, "void", MBeanOperationInfo.ACTION);
    }
}
