package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.failsafe.CircuitBreaker;
import dev.failsafe.Failsafe;
import dev.holdfire.it.harness.ForkedTest;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.retry.policy.CircuitBreakerRetryPolicy;
import org.springframework.retry.policy.SimpleRetryPolicy;
import org.springframework.retry.support.DefaultRetryState;
import org.springframework.retry.support.RetryTemplate;

/** A circuit breaker beside a retry that is stopped. {@link MicronautIT} has Micronaut's. */
class BreakersIT {
  private static final int ATTEMPTS = 4;
  private static final int THRESHOLD = 5;
  private static final Duration LONG = Duration.ofHours(1);

  @ForkedTest(bothWays = true)
  void stoppedWritesOpenIt() {
    Cases.each(
        List.of(Breaker.values()),
        (kind, shop) -> {
          shop.orders.losingEveryAnswer();

          assertOpens(kind, shop::order);

          assertThat(shop.orders.count())
              .isEqualTo(kind.requestsUntilOpen(guarded() ? 1 : ATTEMPTS));
        });
  }

  @ForkedTest(bothWays = true)
  void readsThatAreStoppedAtTheCapOpenIt() {
    Cases.each(
        List.of(Breaker.values()),
        (kind, shop) -> {
          shop.stock.losingEveryAnswer();

          assertOpens(kind, shop::lookUp);

          assertThat(shop.stock.count())
              .isEqualTo(kind.requestsUntilOpen(guarded() ? 3 : ATTEMPTS));
        });
  }

  @ForkedTest
  void oneStopLeavesItClosed() {
    Cases.each(
        List.of(Breaker.values()),
        (kind, shop) -> {
          shop.orders.losingAnswers(1);
          var breaker = kind.create();

          assertThatThrownBy(() -> breaker.apply(shop::orderAnew))
              .hasRootCauseMessage("answer 1 was lost");

          assertThat(breaker.apply(shop::orderAnew)).isEqualTo("#2");
        });
  }

  @ForkedTest(bothWays = true)
  void springsBreakerPolicyWithoutAStateIsAnOrdinaryRetry() {
    Shop shop = new Shop();

    assertThatThrownBy(() -> springBreaker().execute(context -> Shop.failLater(shop.orderAnew())))
        .isInstanceOf(IllegalStateException.class);

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : THRESHOLD);
  }

  /**
   * Makes far more calls than any breaker here lets through, each for a new item. All must fail.
   */
  static void failRepeatedly(UnaryOperator<String> call) {
    for (int made = 0; made < 3 * THRESHOLD; made++) {
      assertThatThrownBy(() -> call.apply(unique())).isInstanceOf(RuntimeException.class);
    }
  }

  private static void assertOpens(Breaker kind, UnaryOperator<String> tool) {
    var breaker = kind.create();
    failRepeatedly(item -> breaker.apply(() -> tool.apply(item)));
    assertThatThrownBy(() -> breaker.apply(() -> "healthy")).isInstanceOf(RuntimeException.class);
  }

  private static RetryTemplate springBreaker() {
    var policy = new CircuitBreakerRetryPolicy(new SimpleRetryPolicy(THRESHOLD));
    policy.setOpenTimeout(LONG.toMillis());
    policy.setResetTimeout(LONG.toMillis());
    RetryTemplate template = new RetryTemplate();
    template.setRetryPolicy(policy);
    return template;
  }

  private enum Breaker {
    SPRING_RETRY,
    RESILIENCE4J_INSIDE_RETRY,
    RESILIENCE4J_AROUND_RETRY,
    FAILSAFE_INSIDE_RETRY,
    FAILSAFE_AROUND_RETRY,
    SMALLRYE;

    /** A breaker around the retry counts calls, and the others count attempts. */
    int requestsUntilOpen(int attemptsOfACall) {
      return name().endsWith("AROUND_RETRY") ? THRESHOLD * attemptsOfACall : THRESHOLD;
    }

    Function<Supplier<String>, String> create() {
      var resilience4j =
          io.github.resilience4j.circuitbreaker.CircuitBreaker.of(
              "test",
              CircuitBreakerConfig.custom()
                  .slidingWindowSize(THRESHOLD)
                  .waitDurationInOpenState(LONG)
                  .build());
      var failsafe =
          CircuitBreaker.builder().withFailureThreshold(THRESHOLD).withDelay(LONG).build();
      var failsafeRetry = Failsafes.policy(ATTEMPTS).build();
      var spring = springBreaker();
      var smallRye =
          Guards.retrying(ATTEMPTS)
              .withCircuitBreaker()
              .requestVolumeThreshold(THRESHOLD)
              .delay(1, HOURS)
              .done()
              .build();
      return work ->
          switch (this) {
            case SPRING_RETRY ->
                spring.execute(context -> work.get(), new DefaultRetryState("circuit"));
            case RESILIENCE4J_INSIDE_RETRY ->
                Library.RESILIENCE4J.retry(ATTEMPTS, () -> resilience4j.executeSupplier(work));
            case RESILIENCE4J_AROUND_RETRY ->
                resilience4j.executeSupplier(() -> Library.RESILIENCE4J.retry(ATTEMPTS, work));
            case FAILSAFE_INSIDE_RETRY -> Failsafe.with(failsafeRetry, failsafe).get(work::get);
            case FAILSAFE_AROUND_RETRY -> Failsafe.with(failsafe, failsafeRetry).get(work::get);
            case SMALLRYE -> Guards.call(smallRye, work);
          };
    }
  }
}
