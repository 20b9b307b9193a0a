package io.millpond.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millpond.DestroyReason;
import io.millpond.Lease;
import io.millpond.Lifecycle;
import io.millpond.Pool;
import io.millpond.PoolConfig;
import io.millpond.socket.LineServer;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The examples in docs/async.md: real Netty channels, all on one event loop. */
class AsyncExampleTest {
    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final EventLoop eventLoop = group.next();

    @AutoClose
    private final LineServer server = new LineServer();

    private Pool<Channel> pool;

    AsyncExampleTest() throws Exception {}

    static CompletableFuture<Channel> connect(Bootstrap bootstrap) {
        CompletableFuture<Channel> connected = new CompletableFuture<>();
        bootstrap.connect().addListener((ChannelFutureListener) attempt -> {
            if (attempt.isSuccess()) {
                connected.complete(attempt.channel());
            } else {
                connected.completeExceptionally(attempt.cause());
            }
        });
        return connected;
    }

    static CompletableFuture<String> ask(Channel channel, String line) {
        CompletableFuture<String> reply = new CompletableFuture<>();
        channel.pipeline().get(Replies.class).expected = reply;
        channel.writeAndFlush(line + "\n").addListener(written -> {
            if (!written.isSuccess()) {
                reply.completeExceptionally(written.cause());
            }
        });
        return reply;
    }

    @BeforeEach
    void openPool() {
        Bootstrap bootstrap = new Bootstrap()
                .group(group)
                .channel(NioSocketChannel.class)
                .remoteAddress("127.0.0.1", server.port())
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(new LineBasedFrameDecoder(1024), new StringDecoder(UTF_8))
                                .addLast(new StringEncoder(UTF_8), new Replies());
                    }
                });

        Lifecycle<Channel> channels = Lifecycle.ofAsync(
                () -> connect(bootstrap), channel -> channel.close().sync());
        PoolConfig config = PoolConfig.builder().maxSize(2).initialSize(0).build();
        Pool<Channel> pool = Pool.open(channels.validate(Channel::isActive), config);

        this.pool = pool;
    }

    @AfterEach
    void everyChannelIsClosed() throws Exception {
        try {
            pool.shutdown().get(30, SECONDS);
            assertThat(pool.stats().destroyed()).isEqualTo(pool.stats().created());
        } finally {
            group.shutdownGracefully(0, 5, SECONDS).sync();
        }
    }

    @Test
    void useAsyncHoldsTheLoanUntilTheReply() throws Exception {
        CompletableFuture<String> reply = pool.useAsync(channel -> ask(channel, "EURUSD"));

        assertThat(reply.get()).isEqualTo("EURUSD");
        assertThat(pool.stats().destroyed()).isZero();
    }

    /** The loop that asks must also connect and read, so a call that blocked it would never end. */
    @Test
    void oneEventLoopQueuesManyRequestsOnAnEmptyPool() throws Exception {
        Duration wait = Duration.ofSeconds(50);
        List<String> symbols = IntStream.range(0, 200).mapToObj(n -> "S" + n).toList();

        List<CompletableFuture<String>> replies = eventLoop
                .submit(() -> symbols.stream()
                        .map(symbol -> pool.useAsync(wait, eventLoop, channel -> {
                            assertThat(eventLoop.inEventLoop()).isTrue();
                            return ask(channel, symbol);
                        }))
                        .toList())
                .get();

        assertThat(replies.stream().map(CompletableFuture::join)).containsExactlyElementsOf(symbols);
        assertThat(pool.stats().created()).isBetween(1L, 2L);
    }

    @Test
    void theWaitAndTheWorkHaveSeparateDeadlines() throws Exception {
        CompletableFuture<String> reply = pool.useAsync(
                Duration.ofSeconds(5),
                eventLoop,
                channel -> ask(channel, "EURUSD").orTimeout(10, SECONDS));

        assertThat(reply.get()).isEqualTo("EURUSD");
    }

    @Test
    void aChannelWhoseWorkTimedOutIsDestroyed() throws Exception {
        CompletableFuture<String> reply =
                pool.useAsync(channel -> new CompletableFuture<String>().orTimeout(0, SECONDS));

        assertThatThrownBy(reply::get).hasCauseInstanceOf(TimeoutException.class);
        pool.shutdown().get();
        assertThat(pool.stats().destroyed(DestroyReason.INVALIDATED)).isOne();
    }

    @Test
    void aStageDerivedFromAcquireAsyncDropsItsLease() throws Exception {
        pool.suspend();

        CompletableFuture<Lease<Channel>> loan = pool.acquireAsync();
        CompletableFuture<Void> work = loan.thenAccept(lease -> lease.close());
        work.cancel(false); // The lease still arrives, and no one closes it.

        pool.resume();
        try (Lease<Channel> dropped = loan.get()) {
            assertThat(dropped.isLive()).isTrue();
        }
    }

    private static final class Replies extends SimpleChannelInboundHandler<String> {
        volatile CompletableFuture<String> expected = new CompletableFuture<>();

        @Override
        protected void channelRead0(ChannelHandlerContext context, String line) {
            expected.complete(line);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            expected.completeExceptionally(new ClosedChannelException());
        }
    }
}
