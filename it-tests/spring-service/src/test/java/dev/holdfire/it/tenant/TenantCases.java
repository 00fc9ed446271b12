package dev.holdfire.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;

/** What holds wherever the tenant comes from. A keyed result shows whose scope a call was in. */
final class TenantCases {
  private final Consumer<String> actAs;
  private final FarSide billing = new FarSide();
  private final String key = Fork.unique();

  /** The action names this thread's tenant, or none for null. */
  TenantCases(Consumer<String> actAs) {
    this.actAs = actAs;
  }

  @Mutating
  String charge(@IdempotencyKey String key) {
    return billing.send(key);
  }

  @Mutating
  String remind(String invoice) {
    return billing.send(invoice);
  }

  String chargeAs(String tenant) {
    actAs.accept(tenant);
    return charge(key);
  }

  String chargeAgain() {
    return charge(key);
  }

  void timeoutBlocksOnlyItsTenant() {
    billing.losingAnswers(1);
    actAs.accept("acme");
    assertThatThrownBy(() -> remind(key)).isInstanceOf(UncheckedIOException.class);

    actAs.accept("globex");
    assertThat(remind(key)).isEqualTo("#2");

    actAs.accept("acme");
    assertThatThrownBy(() -> remind(key)).isInstanceOf(RepeatBlockedException.class);
    assertThat(billing.count()).isEqualTo(2);
  }

  void equalKeysNeverCross() {
    assertThat(List.of(chargeAs("acme"), chargeAs("globex"), chargeAs(null)))
        .containsExactly("#1", "#2", "#3");
    assertThat(List.of(chargeAs("globex"), chargeAs(null), chargeAs("acme")))
        .containsExactly("#2", "#3", "#1");
  }

  void followsWorkToOtherThreadsAndNoFurther() throws Exception {
    equalKeysNeverCross();
    Callable<String> call = () -> charge(key);
    for (ExecutorService pool : List.of(Executors.newSingleThreadExecutor(), new ForkJoinPool(1))) {
      actAs.accept("acme");
      assertThat(pool.submit(call).get()).isEqualTo("#1");
      actAs.accept("globex");
      assertThat(CompletableFuture.supplyAsync(() -> charge(key), pool).get()).isEqualTo("#2");
      actAs.accept(null);
      assertThat(pool.submit(call).get()).isEqualTo("#3");
      pool.shutdown();
    }

    actAs.accept("globex");
    FutureTask<String> task = new FutureTask<>(call);
    new Thread(task).start();
    assertThat(task.get()).isEqualTo("#2");
  }

  void whatAnEarlierTaskLeftBehindDoesNotCount() throws Exception {
    equalKeysNeverCross();
    ExecutorService pool = Executors.newSingleThreadExecutor();
    actAs.accept("globex");

    assertThat(pool.submit(() -> chargeAs("acme")).get()).isEqualTo("#1");
    assertThat(pool.submit(() -> charge(key)).get()).isEqualTo("#2");
    assertThat(pool.submit(() -> chargeAs("acme")).get()).isEqualTo("#1");
    pool.shutdown();
  }

  void stageBelongsToWhoeverAddedIt() {
    equalKeysNeverCross();
    CompletableFuture<Void> shared = new CompletableFuture<>();
    actAs.accept("globex");
    CompletableFuture<String> stage = shared.thenApply(unused -> charge(key));

    actAs.accept("acme");
    shared.complete(null);

    assertThat(stage.join()).isEqualTo("#2");
    assertThat(charge(key)).isEqualTo("#1");
  }

  void openedScopeWins() throws Exception {
    equalKeysNeverCross();
    try (var unused = Holdfire.scope("globex")) {
      assertThat(chargeAs("acme")).isEqualTo("#2");
      assertThat(CompletableFuture.supplyAsync(() -> chargeAs("acme")).get()).isEqualTo("#2");
    }
    assertThat(chargeAs("acme")).isEqualTo("#1");
  }

  void tenantMayChangeInsideARequest() throws Exception {
    equalKeysNeverCross();
    actAs.accept("acme");
    try (var unused = Holdfire.request(Fork.unique())) {
      assertThat(chargeAs("globex")).isEqualTo("#2");
    }
  }

  void all() throws Exception {
    new TenantCases(actAs).timeoutBlocksOnlyItsTenant();
    new TenantCases(actAs).followsWorkToOtherThreadsAndNoFurther();
    new TenantCases(actAs).whatAnEarlierTaskLeftBehindDoesNotCount();
    new TenantCases(actAs).stageBelongsToWhoeverAddedIt();
    new TenantCases(actAs).openedScopeWins();
    new TenantCases(actAs).tenantMayChangeInsideARequest();
  }
}
