package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.retry.RecoveryCallback;
import org.springframework.retry.RetryCallback;
import org.springframework.retry.RetryContext;
import org.springframework.retry.RetryListener;
import org.springframework.retry.RetryPolicy;
import org.springframework.retry.RetryState;
import org.springframework.retry.backoff.FixedBackOffPolicy;
import org.springframework.retry.policy.SimpleRetryPolicy;
import org.springframework.retry.support.DefaultRetryState;
import org.springframework.retry.support.RetryTemplate;

/** A stop, as the user of a {@code RetryTemplate} sees it. */
class SpringTemplateIT {
  private final Shop shop = new Shop();

  @ForkedTest
  void aStopLooksLikeANonRetryableError() {
    shop.orders.losingEveryAnswer();

    assertThat(Watched.retrying().call(shop::orderAnew, null, null).trace)
        .isEqualTo(Watched.notRetrying().call(this::noTool, null, null).trace)
        .doesNotContain("back off");
    assertThat(Watched.retrying().call(shop::orderAnew, Watched.FALLBACK, null).trace)
        .isEqualTo(Watched.notRetrying().call(this::noTool, Watched.FALLBACK, null).trace)
        .endsWith("returned fallback for UncheckedIOException");
    assertThat(shop.orders.count()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aReadThatExhaustsTheTemplatesOwnLimitLooksAsEver() {
    shop.stock.losingEveryAnswer();

    assertThat(Watched.retrying().call(() -> shop.lookUp(shop.item), Watched.FALLBACK, null).trace)
        .isEqualTo(Watched.retrying().call(this::noTool, Watched.FALLBACK, null).trace);
    assertThat(shop.stock.count()).isEqualTo(3);
  }

  @ForkedTest
  void aStatefulRetryTreatsTheNextDeliveryAsAfterANonRetryableError() {
    RetryState state = new DefaultRetryState("message");
    Watched stopped = Watched.retrying();
    Watched expected = Watched.notRetrying();

    for (int delivery = 0; delivery < 2; delivery++) {
      stopped.call(() -> shop.orderAnew() + noTool(), Watched.FALLBACK, state);
      expected.call(this::noTool, Watched.FALLBACK, state);
    }

    assertThat(shop.orders.count()).isEqualTo(1);
    assertThat(stopped.trace).isEqualTo(expected.trace);
    assertThat(stopped.call(shop::orderAnew, null, new DefaultRetryState("other")).trace)
        .endsWith("returned #2");
    assertThat(stopped.call(shop::orderAnew, null, state).trace).endsWith("returned #3");
  }

  @ForkedTest(bothWays = true, settings = "after-write=replay")
  void aStatefulRetryReplaysTheWriteOfItsEarlierCall() {
    shop.stock.losingAnswers(1);
    Watched watched = Watched.retrying();
    Supplier<String> work =
        () -> shop.write(shop.item, () -> shop.orders.send("order")) + shop.lookUp(shop.item);

    watched.call(work, null, new DefaultRetryState("message"));
    watched.call(work, null, new DefaultRetryState("message"));
    assertThat(watched.trace).endsWith(guarded() ? "returned #1#2" : "returned #2#2");

    watched.call(work, null, new DefaultRetryState("another message"));
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 2 : 3);
  }

  @ForkedTest(bothWays = true)
  void aStatefulRetryThatDoesNotRethrowIsStopped() {
    shop.orders.losingEveryAnswer();
    RetryState noRollback = new DefaultRetryState("message", error -> false);

    Watched watched = Watched.retrying().call(shop::orderAnew, Watched.FALLBACK, noRollback);

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
    assertThat(watched.trace).endsWith("returned fallback for UncheckedIOException");
  }

  @ForkedTest(bothWays = true)
  void aStatefulRetryThatFailedBeforeItsWriteGoesOn() {
    shop.stock.losingAnswers(2);
    Watched watched = Watched.retrying();

    for (int delivery = 0; delivery < 3; delivery++) {
      watched.call(
          () -> shop.lookUp(shop.item) + shop.orderAnew(),
          Watched.FALLBACK,
          new DefaultRetryState("message"));
    }

    assertThat(watched.trace).endsWith("returned #3#1");
  }

  @ForkedTest(bothWays = true)
  void aFallbackMayWriteAndRetryItsReads() {
    shop.orders.losingEveryAnswer();
    shop.stock.losingAnswers(2);

    String result =
        Library.template(3)
            .execute(
                context -> shop.orderAnew(),
                context ->
                    Library.SPRING_RETRY.retry(3, () -> shop.lookUp(shop.item))
                        + shop.write(shop.item, () -> " queued"));

    assertThat(result).isEqualTo("#3 queued");
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest(bothWays = true)
  void aFallbacksWriteStopsTheRetryAroundIt() {
    eachLibrary(
        (outer, own) -> {
          outer.fail(
              3,
              () ->
                  failLater(
                      Library.template(2)
                          .<String, RuntimeException>execute(
                              context -> failLater(), context -> own.orderAnew())));

          assertThat(own.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aListenerMayWriteAboutEachFailureWithoutEndingTheRetry() {
    shop.stock.losingAnswers(2);
    RetryTemplate template = Library.template(3);
    template.registerListener(
        new RetryListener() {
          @Override
          public <T, E extends Throwable> void onError(
              RetryContext context, RetryCallback<T, E> callback, Throwable error) {
            shop.orderAnew();
          }
        });

    String result = template.execute(context -> shop.lookUp(shop.item));

    assertThat(result).isEqualTo("#3");
    assertThat(shop.orders.count()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aListenerThatRejectsTheResultDoesNotRepeatTheWrite() {
    RetryTemplate template = Library.template(3);
    template.registerListener(
        new RetryListener() {
          @Override
          public <T, E extends Throwable> void onSuccess(
              RetryContext context, RetryCallback<T, E> callback, T result) {
            failLater(result);
          }
        });

    assertThatThrownBy(() -> template.execute(context -> shop.orderAnew()))
        .isInstanceOf(IllegalStateException.class);
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest(bothWays = true)
  void aSubclassThatDecidesForItselfIsStopped() {
    RetryTemplate template =
        new RetryTemplate() {
          @Override
          protected boolean canRetry(RetryPolicy policy, RetryContext context) {
            return context.getRetryCount() < 4;
          }
        };

    assertThatThrownBy(() -> template.execute(context -> failLater(shop.orderAnew())))
        .isInstanceOf(IllegalStateException.class);
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
  }

  private String noTool() {
    return new FarSide().losingEveryAnswer().send("no tool");
  }

  /** A template of three attempts, and everything that it lets its user see. */
  private static final class Watched implements RetryListener {
    static final RecoveryCallback<String> FALLBACK =
        context -> "fallback for " + context.getLastThrowable().getClass().getSimpleName();

    final List<String> trace = new ArrayList<>();
    private final RetryTemplate template = new RetryTemplate();

    private Watched(boolean retryable) {
      FixedBackOffPolicy backOff = new FixedBackOffPolicy();
      backOff.setSleeper(period -> trace.add("back off"));
      template.setBackOffPolicy(backOff);
      template.setRetryPolicy(new SimpleRetryPolicy(3, Map.of(Exception.class, retryable)));
      template.registerListener(this);
    }

    static Watched retrying() {
      return new Watched(true);
    }

    static Watched notRetrying() {
      return new Watched(false);
    }

    Watched call(Supplier<String> work, RecoveryCallback<String> fallback, RetryState state) {
      try {
        trace.add("returned " + template.execute(context -> work.get(), fallback, state));
      } catch (RuntimeException e) {
        trace.add("threw " + e.getClass());
      }
      return this;
    }

    @Override
    public <T, E extends Throwable> void onError(
        RetryContext context, RetryCallback<T, E> callback, Throwable error) {
      trace.add("error " + context.getRetryCount() + " " + error.getClass());
    }

    @Override
    public <T, E extends Throwable> void close(
        RetryContext context, RetryCallback<T, E> callback, Throwable error) {
      trace.add(
          "close %d failed=%s exhausted=%s recovered=%s"
              .formatted(
                  context.getRetryCount(),
                  error != null,
                  context.getAttribute(RetryContext.EXHAUSTED),
                  context.getAttribute(RetryContext.RECOVERED)));
    }
  }
}
