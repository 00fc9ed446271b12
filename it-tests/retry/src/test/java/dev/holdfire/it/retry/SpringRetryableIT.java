package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.util.List;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.retry.ExhaustedRetryException;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.CircuitBreaker;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Recover;
import org.springframework.retry.annotation.Retryable;

/** {@code @Retryable} on a tool, behind both kinds of proxy. */
class SpringRetryableIT {
  @ForkedTest(bothWays = true)
  void aLostAnswerIsNotRetried() {
    eachProxy(
        DeskBean.class,
        (desk, shop) -> {
          shop.orders.losingEveryAnswer();

          assertThatThrownBy(() -> desk.open(shop.item)).isInstanceOf(UncheckedIOException.class);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          shop.orders.losingAnswers(0);
          assertThat(desk.open(unique())).isEqualTo(guarded() ? "#2" : "#4");
        });
  }

  @ForkedTest(bothWays = true)
  void aMethodThatCallsAWriteAndThenFailsIsNotRetried() {
    eachProxy(
        DeskBean.class,
        (desk, shop) -> {
          assertThatThrownBy(desk::orderAndConfirm).isInstanceOf(IllegalStateException.class);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteThatWasNotAppliedIsRetriedUpToTheCap() {
    eachProxy(
        DeskBean.class,
        (desk, shop) -> {
          shop.orders.losingEveryAnswer();

          assertThatThrownBy(() -> desk.reserve(shop.item))
              .isInstanceOf(UncheckedIOException.class);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 3 : 6);
        });
  }

  @ForkedTest(bothWays = true)
  void aFlakyReadRecoversAndADeadOneStopsAtTheCap() {
    eachProxy(
        DeskBean.class,
        (desk, shop) -> {
          shop.stock.losingAnswers(2);
          assertThat(desk.find(shop.item)).isEqualTo("#3");
          shop.stock.losingEveryAnswer();

          assertThatThrownBy(() -> desk.find(shop.item)).isInstanceOf(UncheckedIOException.class);

          assertThat(shop.stock.count()).isEqualTo(3 + (guarded() ? 3 : 6));
        });
  }

  @ForkedTest(bothWays = true)
  void aMatchingRecoverMethodGetsTheErrorAndMayWrite() {
    eachProxy(
        RecoveringDesk.class,
        (desk, shop) -> {
          shop.orders.losingEveryAnswer();

          assertThat(desk.open(shop.item)).isEqualTo("queued as #1");
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aRecoverMethodThatDoesNotMatchGivesTheLibrarysOwnWrapping() {
    eachProxy(
        RecoveringDesk.class,
        (desk, shop) -> {
          Throwable error = catchThrowable(desk::orderAndConfirm);

          assertThat(error)
              .isInstanceOf(ExhaustedRetryException.class)
              .hasCauseInstanceOf(IllegalStateException.class);
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          assertThat(Holdfire.explain(error)).hasSize(guarded() ? 1 : 0);
        });
  }

  @ForkedTest(bothWays = true)
  void oneLostAnswerOpensNoCircuit() {
    eachProxy(
        DeskBean.class,
        (desk, shop) -> {
          shop.orders.losingAnswers(1);

          assertThatThrownBy(() -> desk.escalate(shop.item))
              .isInstanceOf(RuntimeException.class)
              .hasRootCauseMessage("answer 1 was lost");

          assertThat(desk.escalate(unique())).isEqualTo("#2");
          assertThat(desk.escalate(unique())).isEqualTo("#3");
        });
  }

  @ForkedTest(bothWays = true)
  void threeLostAnswersStillOpenTheCircuit() {
    eachProxy(
        DeskBean.class,
        (desk, shop) -> {
          shop.orders.losingAnswers(3);

          for (int call = 0; call < 5; call++) {
            assertThatThrownBy(() -> desk.escalate(unique())).isInstanceOf(RuntimeException.class);
          }

          assertThat(shop.orders.count()).isEqualTo(3);
        });
  }

  @ForkedTest(bothWays = true)
  void aRetryAroundACircuitBreakerIsStopped() {
    eachProxy(
        DeskBean.class,
        (desk, shop) -> {
          shop.orders.losingEveryAnswer();

          Library.RESILIENCE4J.fail(3, () -> desk.escalate(unique()));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  private static void eachProxy(Class<? extends Desk> bean, Cases.Body<Desk> body) {
    Cases.each(
        List.of(JdkProxies.class, CglibProxies.class),
        (proxies, shop) -> {
          try (var context = new AnnotationConfigApplicationContext()) {
            context.register(proxies, bean);
            context.registerBean(Shop.class, () -> shop);
            context.refresh();
            Desk desk = context.getBean(Desk.class);
            assertThat(
                    proxies == JdkProxies.class
                        ? AopUtils.isJdkDynamicProxy(desk)
                        : AopUtils.isCglibProxy(desk))
                .isTrue();
            body.run(desk, shop);
          }
        });
  }

  @EnableRetry
  static class JdkProxies {}

  @EnableRetry(proxyTargetClass = true)
  static class CglibProxies {}

  public interface Desk {
    @Mutating
    String open(String title);

    @Mutating(notAppliedOn = UncheckedIOException.class)
    String reserve(String item);

    @ReadOnly
    String find(String item);

    String orderAndConfirm();

    String escalate(String title);
  }

  public static class DeskBean implements Desk {
    final Shop shop;

    DeskBean(Shop shop) {
      this.shop = shop;
    }

    @Override
    @Retryable(backoff = @Backoff(1))
    public String open(String title) {
      return shop.orders.send(title);
    }

    @Override
    @Retryable(maxAttempts = 6, backoff = @Backoff(1))
    public String reserve(String item) {
      return shop.orders.send(item);
    }

    @Override
    @Retryable(maxAttempts = 6, backoff = @Backoff(1))
    public String find(String item) {
      return shop.stock.send(item);
    }

    @Override
    @Retryable(backoff = @Backoff(1))
    public String orderAndConfirm() {
      return failLater(shop.orderAnew());
    }

    @Override
    @Mutating
    @CircuitBreaker(openTimeout = 600_000, resetTimeout = 600_000)
    public String escalate(String title) {
      return shop.orders.send(title);
    }
  }

  public static class RecoveringDesk extends DeskBean {
    RecoveringDesk(Shop shop) {
      super(shop);
    }

    @Recover
    @Mutating
    public String queue(UncheckedIOException error, String title) {
      return "queued as " + shop.payments.send(title);
    }
  }
}
