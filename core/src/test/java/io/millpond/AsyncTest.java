package io.millpond;

import static io.millpond.PoolConfig.NEVER;
import static io.millpond.testing.Rig.PATIENCE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.millpond.testing.Borrower;
import io.millpond.testing.Hang;
import io.millpond.testing.Held;
import io.millpond.testing.Race;
import io.millpond.testing.Resource;
import io.millpond.testing.Rig;
import io.millpond.testing.Way;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Futures never block their caller, and lose nothing however they end. */
class AsyncTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private static PoolConfig.Builder sized(int size) {
        return PoolConfig.builder().maxSize(size);
    }

    static Stream<Way> ways() {
        return Stream.of(Way.ASYNC, Way.KEYED_ASYNC);
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aReleaseThatRacesACancelLosesNothing(Way way) throws Exception {
        raceReleaseWith(way, future -> future.cancel(true));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aReleaseThatRacesOrTimeoutLosesNothing(Way way) throws Exception {
        raceReleaseWith(way, future -> future.orTimeout(1, TimeUnit.NANOSECONDS));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aReleaseThatRacesAnOutsideCompleteLosesNothing(Way way) throws Exception {
        raceReleaseWith(way, future -> future.complete(null));
    }

    private void raceReleaseWith(Way way, Consumer<CompletableFuture<Lease<Resource>>> meddling) throws Exception {
        Borrower pool = rig.open(way, sized(1));
        Race.repeat(race -> {
            Held loan = pool.acquire();
            CompletableFuture<Lease<Resource>> future = pool.acquireAsync(NEVER);

            race.between(loan::release, () -> meddling.accept(future));

            Lease<Resource> delivered = rig.result(future.exceptionally(failure -> null));
            if (delivered != null) {
                Held.of(delivered).release();
            }
        });
        assertThat(pool.stats().created()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aDeadWaiterFreesItsPlaceAtOnce(Way way) {
        Borrower pool = rig.open(way, rig.time.config().maxSize(1).maxWaiters(1));
        Held loan = pool.hold();
        pool.acquireAsync(NEVER).cancel(false);
        pool.acquireAsync(NEVER).complete(null);
        pool.acquireAsync(NEVER).completeExceptionally(new TimeoutException());

        CompletableFuture<Held> waiter = pool.request(NEVER);

        assertThat(pool.stats().waiting()).isEqualTo(1);
        loan.release();
        rig.result(waiter).release();
        assertThat(pool.stats().acquired()).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aHundredThousandWaitersThatReleaseInTheirCallbackAllFinishOnAFlatStack(Way way) {
        assertFlatChain(rig.open(way, sized(1)), 100_000);
    }

    @ParameterizedTest
    @MethodSource("ways")
    void theStackStaysFlatUnderASameThreadExecutorToo(Way way) {
        assertFlatChain(rig.open(way, sized(1).executor(Runnable::run)), 10_000);
    }

    private void assertFlatChain(Borrower pool, int waiters) {
        Held loan = pool.hold();
        List<CompletableFuture<Void>> callbacks = new ArrayList<>();
        AtomicInteger deepest = new AtomicInteger();
        for (int waiter = 0; waiter < waiters; waiter++) {
            boolean measures = waiter % 1_000 == 999;
            callbacks.add(pool.acquireAsync(NEVER).thenAccept(lease -> {
                Held.of(lease).release();
                if (measures) {
                    deepest.accumulateAndGet(Thread.currentThread().getStackTrace().length, Math::max);
                }
            }));
        }

        loan.release();

        callbacks.forEach(rig::result);
        assertThat(deepest).hasValueBetween(1, 150);
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aFreeResourceGivesAFutureThatIsCompleteAlready(Way way) {
        CompletableFuture<Lease<Resource>> future = rig.open(way, sized(1)).acquireAsync(PATIENCE);

        assertThat(future).isCompleted();
        future.join().close();
    }

    @ParameterizedTest
    @MethodSource("ways")
    void refusalsComeThroughTheFutureAndAreNotThrown(Way way) {
        Borrower pool = rig.open(way, sized(1).maxWaiters(0));
        pool.hold();

        assertThat(rig.failure(pool.acquireAsync(Duration.ZERO))).isInstanceOf(PoolTimeoutException.class);
        assertThat(rig.failure(pool.acquireAsync(PATIENCE))).isInstanceOf(PoolOverloadedException.class);
        pool.pool.close();
        assertThat(rig.failure(pool.acquireAsync(PATIENCE))).isInstanceOf(PoolClosedException.class);
    }

    @ParameterizedTest
    @MethodSource("ways")
    void completionsRunOnWorkersAndNotOnTheReleaserOrTheHousekeeper(Way way) {
        Borrower pool = rig.open(way, rig.time.configWithWorkers().maxSize(1));
        Held loan = pool.hold();
        BiFunction<Lease<Resource>, Throwable, String> threadName = (lease, failure) -> {
            Optional.ofNullable(lease).ifPresent(Lease::close);
            return Thread.currentThread().getName();
        };
        CompletableFuture<String> timedOut = pool.acquireAsync(ofMillis(1)).handle(threadName);
        CompletableFuture<String> served = pool.acquireAsync(NEVER).handle(threadName);

        rig.time.jump(ofMillis(1));
        loan.release();

        assertThat(List.of(rig.result(timedOut), rig.result(served)))
                .allMatch(name -> name.startsWith("millpond-worker"));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aCallbackThatBlocksHoldsUpNoOtherFuture(Way way) {
        Borrower pool = rig.open(way, sized(2));
        List<Held> loans = pool.hold(2);
        Hang callback = rig.hang();
        CompletableFuture<Void> blocked = pool.acquireAsync(NEVER).thenAccept(lease -> {
            callback.here();
            lease.close();
        });
        loans.get(0).release();
        rig.await("the callback", () -> callback.arrivals() == 1);

        assertThat(rig.failure(pool.acquireAsync(ofMillis(1)))).isInstanceOf(PoolTimeoutException.class);
        CompletableFuture<Held> next = pool.request(NEVER);
        loans.get(1).release();

        rig.result(next).release();
        assertThat(blocked).isNotDone();
    }

    @Test
    void aFutureThatHadToWaitIsCompletedOnTheCallersExecutor() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        Held loan = rig.hold(pool);
        Queue<Runnable> eventLoop = new ArrayDeque<>();
        CompletableFuture<Lease<Resource>> timedOut = pool.acquireAsync(ofMillis(1), eventLoop::add);
        CompletableFuture<Integer> served =
                pool.useAsync(NEVER, eventLoop::add, resource -> completedFuture(resource.id));

        rig.time.jump(ofMillis(1));
        loan.release();
        rig.time.settle();

        assertThat(List.of(timedOut, served)).noneMatch(CompletableFuture::isDone);
        eventLoop.forEach(Runnable::run);
        assertThat(timedOut).isCompletedExceptionally();
        assertThat(served).isCompletedWithValue(1);
    }

    @Test
    void aLoanOnItsWayToACancelledFutureGoesBack() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        Held loan = rig.hold(pool);
        Queue<Runnable> eventLoop = new ArrayDeque<>();
        CompletableFuture<Lease<Resource>> future = pool.acquireAsync(NEVER, eventLoop::add);
        loan.release();
        rig.time.settle();

        future.cancel(false);
        eventLoop.remove().run();

        assertThat(pool.stats().idle()).isEqualTo(1);
    }

    @Test
    void anExecutorThatRejectsTheCompletionFailsTheFutureAndLosesNothing() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        Held loan = rig.hold(pool);
        Executor rejecting = task -> {
            throw new RejectedExecutionException();
        };
        CompletableFuture<Lease<Resource>> timedOut = pool.acquireAsync(ofMillis(1), rejecting);
        CompletableFuture<Lease<Resource>> served = pool.acquireAsync(NEVER, rejecting);

        rig.time.jump(ofMillis(1));
        loan.release();

        assertThat(rig.failure(timedOut)).isInstanceOf(PoolTimeoutException.class);
        assertThat(rig.failure(served)).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.stats().idle()).isEqualTo(1);
    }

    @Test
    void useAsyncHoldsTheLoanUntilTheStageEnds() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        CompletableFuture<String> stage = new CompletableFuture<>();

        CompletableFuture<String> result = pool.useAsync(resource -> stage);

        assertThat(pool.tryAcquire()).isNull();
        CompletableFuture<Integer> idleWhenDone =
                result.thenApply(reply -> pool.stats().idle());
        stage.complete("reply");
        assertThat(result).isCompletedWithValue("reply");
        assertThat(idleWhenDone).isCompletedWithValue(1);
    }

    @Test
    void useAsyncDestroysTheResourceHoweverTheWorkFails() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        RuntimeException failure = new IllegalStateException();
        CompletableFuture<Object> cancelled = new CompletableFuture<>();
        cancelled.cancel(false);
        List<Function<Resource, CompletionStage<Object>>> failings = List.of(
                resource -> failedFuture(failure),
                resource -> failedFuture(failure).thenApply(value -> value),
                resource -> {
                    throw failure;
                });

        failings.forEach(work -> assertThat(rig.failure(pool.useAsync(work))).isSameAs(failure));
        assertThat(rig.failure(pool.useAsync(resource -> null))).hasMessageContaining("no stage");
        assertThat(pool.useAsync(resource -> cancelled)).isCompletedExceptionally();

        rig.time.settle();
        assertThat(pool.stats().destroyed(DestroyReason.INVALIDATED)).isEqualTo(5);
    }

    @Test
    void keepOnSeesTheWorksOwnFailureAndNotAWrapper() {
        Pool<Resource> pool = rig.open(rig.backEnd.plain().keepOn(IOException.class::isInstance), rig.time.config());

        rig.failure(pool.useAsync(resource -> failedFuture(new IOException()).thenApply(value -> value)));

        rig.time.settle();
        assertThat(pool.stats().destroyed()).isZero();
    }

    @Test
    void cancellingUseAsyncGivesUpTheWaitButWorkThatBeganKeepsItsLoan() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        CompletableFuture<String> stage = new CompletableFuture<>();
        AtomicBoolean ran = new AtomicBoolean();
        CompletableFuture<String> working = pool.useAsync(resource -> stage);
        CompletableFuture<Boolean> waiting = pool.useAsync(resource -> completedFuture(ran.getAndSet(true)));

        waiting.cancel(false);
        working.cancel(false);

        assertThat(pool.stats().waiting()).isZero();
        assertThat(pool.tryAcquire()).isNull();
        stage.complete("late");
        rig.time.settle();
        assertThat(pool.stats().idle()).isEqualTo(1);
        assertThat(ran).isFalse();
    }

    @Test
    void useAsyncLosesNothingWhenADerivedStageTimesOut() {
        Pool<Resource> pool = rig.open(sized(1));
        Held loan = rig.hold(pool);
        CompletableFuture<Integer> result = pool.useAsync(NEVER, resource -> completedFuture(resource.id));
        rig.failure(result.thenApply(id -> id).orTimeout(1, TimeUnit.NANOSECONDS));

        loan.release();

        assertThat(rig.result(result)).isEqualTo(1);
    }

    @Test
    void anAsyncCreateNeedsNoThreadAndItsCompleterRunsNoCallback() throws Exception {
        Deque<CompletableFuture<Resource>> connects = new ArrayDeque<>();
        Callable<CompletableFuture<Resource>> connect = () -> {
            connects.add(new CompletableFuture<>());
            return connects.getLast();
        };
        Pool<Resource> pool = rig.open(
                Lifecycle.ofAsync(connect, rig.backEnd::destroy),
                rig.time.config().maxSize(1).minIdle(0));
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync();
        rig.time.settle();
        IOException refusal = new IOException();

        connects.remove().completeExceptionally(new CompletionException(refusal));
        rig.time.pass(ofMillis(100));
        assertThat(pool.stats().createFailure()).containsSame(refusal);
        connects.remove().complete(rig.backEnd.create(""));

        assertThat(waiter).isNotDone();
        rig.result(waiter).close();
    }

    @Test
    void thousandsOfCallbacksThatBlockDoNotGetAThreadEach() {
        Pool<Resource> pool = rig.open(rig.time.configWithWorkers().maxSize(1).leakThreshold(NEVER));
        rig.hold(pool);
        Hang callback = rig.hang();
        List<CompletableFuture<?>> handled = new ArrayList<>();
        for (int caller = 0; caller < 2_000; caller++) {
            handled.add(pool.acquireAsync(ofMillis(1)).handle((lease, failure) -> {
                callback.here();
                return failure;
            }));
        }

        rig.await("the runners to reach their limit", () -> {
            rig.time.jump(ofMillis(100));
            return callback.arrivals() >= 256;
        });
        rig.time.pass(ofMinutes(1));

        assertThat(callback.arrivals()).isEqualTo(256);
        callback.end();
        handled.forEach(rig::result);
    }

    @Test
    void aTimeoutThatTheExecutorRejectsCarriesTheRejection() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        rig.hold(pool);
        RejectedExecutionException rejection = new RejectedExecutionException();
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(ofMillis(1), task -> {
            throw rejection;
        });

        rig.time.jump(ofMillis(1));

        assertThat(rig.failure(waiter).getSuppressed()).containsExactly(rejection);
    }

    @Test
    void aDeadlineHoldsAfterHundredsOfOtherWaitersAreCancelled() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        rig.hold(pool);
        CompletableFuture<Lease<Resource>> patient = pool.acquireAsync(ofMillis(100));
        List<CompletableFuture<Lease<Resource>>> crowd = Stream.generate(() -> pool.acquireAsync(ofSeconds(60)))
                .limit(400)
                .toList();
        CompletableFuture<Lease<Resource>> hasty = pool.acquireAsync(ofMillis(1));
        rig.time.jump(ofMillis(1));
        assertThat(hasty).isCompletedExceptionally();

        crowd.forEach(waiter -> waiter.cancel(false));
        rig.time.pass(ofMillis(99), ofMillis(1), () -> {});

        assertThat(patient).isCompletedExceptionally();
    }

    @Test
    void deadlinesFallInTheirOwnOrderAndNotThatOfArrival() {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        rig.hold(pool);
        List<CompletableFuture<Lease<Resource>>> waiters = Stream.of(5, 2, 4, 1, 3)
                .map(millis -> pool.acquireAsync(ofMillis(millis)))
                .toList();

        for (int due = 1; due <= waiters.size(); due++) {
            rig.time.jump(ofMillis(1));
            assertThat(waiters).filteredOn(CompletableFuture::isDone).hasSize(due);
        }
    }

    @ParameterizedTest
    @CsvSource({"2500, 2.5", "9999, 9.999", "10999, 10"})
    void aTimeoutGivesFractionsOfAMillisecondOnlyForAShortWait(long micros, String millis) {
        Pool<Resource> pool = rig.open(rig.time.config().maxSize(1));
        rig.hold(pool);
        Duration timeout = Duration.ofNanos(1_000 * micros);
        CompletableFuture<Lease<Resource>> waiter = pool.acquireAsync(timeout);

        rig.time.jump(timeout);

        assertThat(rig.failure(waiter)).hasMessageContaining("after " + millis + " ms");
    }
}
