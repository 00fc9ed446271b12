package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.retry.RetryListener;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;

/** A stop, as the user of Spring Framework's own template and annotation sees it. */
class SpringFrameworkIT {
  private final Shop shop = new Shop();

  @ForkedTest
  void aStopLooksLikeANonRetryableErrorAndHasNoBackOff() {
    shop.orders.losingEveryAnswer();
    var patient = SpringFramework.policy(4).delay(Duration.ofHours(1));
    var excluding = SpringFramework.policy(4).excludes(List.of(UncheckedIOException.class));

    assertThat(trace(patient, shop::orderAnew))
        .isEqualTo(trace(excluding, () -> shop.orders.send("no tool")))
        .contains("onRetryPolicyExhaustion")
        .endsWith("threw RetryException < UncheckedIOException < SocketTimeoutException");
    assertThat(shop.orders.count()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aReadThatExhaustsTheTemplatesOwnLimitLooksAsEver() {
    shop.stock.losingEveryAnswer();

    assertThat(trace(SpringFramework.policy(3), () -> shop.lookUp(shop.item)))
        .isEqualTo(trace(SpringFramework.policy(3), () -> shop.stock.send("no tool")));
  }

  @ForkedTest
  void aBackOffThatWouldOutlastTheBudgetIsNotWaitedFor() {
    shop.stock.losingEveryAnswer();

    assertThat(trace(SpringFramework.policy(3).delay(Duration.ofHours(1)), () -> shop.lookUp("x")))
        .endsWith("threw RetryException < UncheckedIOException < SocketTimeoutException");
    assertThat(shop.stock.count()).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void listenersGetTheVeryOperationAndTheirWritesStopNothing() throws Exception {
    shop.stock.losingAnswers(2);
    List<Object> operations = new ArrayList<>();
    RetryTemplate template = new RetryTemplate(SpringFramework.policy(3).build());
    template.setRetryListener(
        listener(
            (event, operation) -> {
              operations.add(operation);
              shop.orderAnew();
            }));
    org.springframework.core.retry.Retryable<String> read = () -> shop.lookUp(shop.item);

    assertThat(template.execute(read)).isEqualTo("#3");
    assertThat(operations).isNotEmpty().containsOnly(read);
  }

  @ForkedTest(bothWays = true)
  void theAnnotationIsStoppedBehindBothKindsOfProxy() {
    Cases.each(
        List.of(JdkProxies.class, CglibProxies.class),
        (proxies, shop) -> {
          try (var context = new AnnotationConfigApplicationContext()) {
            context.register(proxies);
            context.registerBean(DeskBean.class, () -> new DeskBean(shop));
            context.refresh();
            Desk desk = context.getBean(Desk.class);

            assertThatThrownBy(desk::orderAndConfirm).isInstanceOf(IllegalStateException.class);
            assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);

            shop.payments.losingEveryAnswer();
            assertThatThrownBy(() -> desk.open(shop.item)).isInstanceOf(UncheckedIOException.class);
            assertThat(shop.payments.count()).isEqualTo(guarded() ? 1 : 4);
            shop.payments.losingAnswers(0);
            assertThat(desk.open(unique())).isEqualTo(guarded() ? "#2" : "#5");

            shop.stock.losingEveryAnswer();
            assertThatThrownBy(() -> desk.find(shop.item)).isInstanceOf(UncheckedIOException.class);
            assertThat(shop.stock.count()).isEqualTo(guarded() ? 3 : 4);
          }
        });
  }

  private static List<String> trace(RetryPolicy.Builder policy, Supplier<String> work) {
    Trace trace = new Trace();
    RetryTemplate template = new RetryTemplate(policy.build());
    template.setRetryListener(listener((event, operation) -> trace.add(event)));
    return trace.of(() -> template.execute(work::get));
  }

  /** By a proxy, because the listener's methods differ between versions. */
  private static RetryListener listener(BiConsumer<String, Object> told) {
    return (RetryListener)
        Proxy.newProxyInstance(
            RetryListener.class.getClassLoader(),
            new Class<?>[] {RetryListener.class},
            (proxy, method, arguments) -> {
              told.accept(method.getName(), arguments[1]);
              return null;
            });
  }

  @EnableResilientMethods
  static class JdkProxies {}

  @EnableResilientMethods(proxyTargetClass = true)
  static class CglibProxies {}

  public interface Desk {
    @Mutating
    String open(String title);

    @ReadOnly
    String find(String item);

    String orderAndConfirm();
  }

  @Retryable(delay = 1)
  public static class DeskBean implements Desk {
    private final Shop shop;

    DeskBean(Shop shop) {
      this.shop = shop;
    }

    @Override
    public String open(String title) {
      return shop.payments.send(title);
    }

    @Override
    public String find(String item) {
      return shop.stock.send(item);
    }

    @Override
    public String orderAndConfirm() {
      return failLater(shop.orderAnew());
    }
  }
}
