package dev.holdfire.it.threads;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Waits.await;
import static dev.holdfire.it.threads.Handoff.eachHandoff;
import static dev.holdfire.it.threads.Tenants.within;
import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.Invocation;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.retry.Library;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** A scope, and the current invocation, follow work to other threads. */
class ScopeAcrossThreadsIT {
  @ForkedTest(bothWays = true)
  void aCallInDoubtIsHeldForItsOwnTenantOnly() {
    eachHandoff(
        (handoff, shop) -> {
          shop.orders.losingAnswers(1);
          Supplier<String> order = () -> handoff.call(() -> shop.order(shop.item));
          assertThatThrownBy(() -> within(Tenants.ACME, () -> shop.order(shop.item)))
              .isInstanceOf(UncheckedIOException.class);

          Throwable repeat = catchThrowable(() -> within(Tenants.ACME, order));

          assertThat(repeat instanceof RepeatBlockedException).isEqualTo(guarded());
          assertThat(within(Tenants.GLOBEX, order)).isEqualTo(guarded() ? "#2" : "#3");
        });
  }

  @ForkedTest
  void theInnermostScopeFollowsAndNoneStaysBehind() {
    Tenants tenants = new Tenants();
    eachHandoff(
        (handoff, shop) -> {
          Supplier<String> there = () -> handoff.call(tenants::current);

          assertThat(
                  within(Tenants.ACME, () -> List.of(within(Tenants.GLOBEX, there), there.get())))
              .containsExactly(Tenants.GLOBEX, Tenants.ACME);
          assertThat(there.get()).isEqualTo(Tenants.NONE);
        });
  }

  @ForkedTest(bothWays = true)
  void aRequestThatIsRunAgainReplaysWritesMadeOnOtherThreads() {
    eachHandoff(
        (handoff, shop) -> {
          for (int run = 0; run < 2; run++) {
            try (var unused = Holdfire.request(shop.item)) {
              handoff.call(() -> shop.order(shop.item));
            }
          }

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 2);
        });
  }

  @ForkedTest
  void aToolsTasksSeeItsInvocation() {
    eachHandoff(
        (handoff, shop) ->
            shop.write(
                shop.item,
                () -> {
                  assertThat(handoff.call(() -> Invocation.current().id()))
                      .isEqualTo(Invocation.current().id());
                  return "checked";
                }));
  }

  @ForkedTest
  void aPooledTaskThatOutlivesItsScopeKeepsItsTenant() {
    Tenants tenants = new Tenants();
    CountDownLatch closed = new CountDownLatch(1);
    ExecutorService pool = Executors.newSingleThreadExecutor();

    CompletableFuture<String> tenant =
        within(
            Tenants.ACME,
            () ->
                runAsync(() -> await(closed), pool)
                    .thenApplyAsync(unused -> tenants.current(), pool));
    closed.countDown();

    assertThat(Library.resultOf(tenant)).isEqualTo(Tenants.ACME);
    pool.shutdown();
  }

  @ForkedTest
  void manyStagesAndFuturesThatWaitTogetherEachKeepTheirScope() throws Exception {
    Tenants tenants = new Tenants();
    ExecutorService pool = Executors.newSingleThreadExecutor();
    CountDownLatch queued = new CountDownLatch(1);
    pool.execute(() -> await(queued));
    CompletableFuture<String> shared = new CompletableFuture<>();
    Supplier<List<Future<String>>> submit =
        () ->
            List.of(
                shared.thenApplyAsync(unused -> tenants.current(), pool),
                pool.submit(tenants::current));
    List<Future<String>> ofAcme = new ArrayList<>();
    List<Future<String>> ofNobody = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      ofAcme.addAll(within(Tenants.ACME, submit));
      ofNobody.addAll(submit.get());
    }

    within(Tenants.GLOBEX, () -> shared.complete("done"));
    queued.countDown();

    for (int i = 0; i < ofAcme.size(); i++) {
      assertThat(ofAcme.get(i).get()).isEqualTo(Tenants.ACME);
      assertThat(ofNobody.get(i).get()).isEqualTo(Tenants.NONE);
    }
    pool.shutdown();
  }

  @ForkedTest
  void stagesOfASharedFutureKeepTheScopesThatAddedThem() {
    Tenants tenants = new Tenants();
    CompletableFuture<String> shared = new CompletableFuture<>();
    Supplier<CompletableFuture<String>> addStage =
        () -> shared.thenApply(value -> tenants.current());
    CompletableFuture<String> ofAcme = within(Tenants.ACME, addStage);
    CompletableFuture<String> ofNobody = addStage.get();

    String afterwards =
        within(
            Tenants.GLOBEX,
            () -> {
              shared.complete("done");
              return tenants.current();
            });

    assertThat(List.of(ofAcme.join(), ofNobody.join(), afterwards))
        .containsExactly(Tenants.ACME, Tenants.NONE, Tenants.GLOBEX);
  }
}
