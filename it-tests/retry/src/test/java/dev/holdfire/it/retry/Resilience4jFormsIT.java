package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.ForkedTest;
import io.github.resilience4j.retry.Retry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Every blocking {@code decorate*} form that the loaded version of Resilience4j has. */
class Resilience4jFormsIT {
  @ForkedTest(bothWays = true)
  void eachFormIsStoppedAfterAWriteAndCanBeUsedAgain() {
    Cases.each(
        forms(),
        (form, shop) -> {
          Callable<?> decorated = decorate(form, 3, shop::orderAnew);
          shop.orders.losingEveryAnswer();

          assertThatThrownBy(decorated::call).hasCauseInstanceOf(UncheckedIOException.class);
          shop.orders.losingAnswers(0);
          decorated.call();

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 2 : 4);
        });
  }

  @ForkedTest(bothWays = true)
  void eachFormCapsEachCallOfADeadRead() {
    Cases.each(
        forms(),
        (form, shop) -> {
          Callable<?> decorated = decorate(form, 5, () -> shop.lookUp(shop.item));
          shop.stock.losingEveryAnswer();

          assertThatThrownBy(decorated::call).hasCauseInstanceOf(UncheckedIOException.class);
          assertThatThrownBy(decorated::call).hasCauseInstanceOf(UncheckedIOException.class);

          assertThat(shop.stock.count()).isEqualTo(guarded() ? 6 : 10);
        });
  }

  @ForkedTest(bothWays = true)
  void aCheckedErrorReachesTheCallerUnchanged() {
    Shop shop = new Shop();
    IOException checked = new IOException("disk full");

    assertThatThrownBy(
            () ->
                Library.retryOf(Library.config(3))
                    .executeCallable(
                        () -> {
                          shop.orderAnew();
                          throw checked;
                        }))
        .isSameAs(checked);

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
  }

  /** A retry left behind would own the thread's counts, so that all later retries shared one. */
  @ForkedTest(bothWays = true)
  void whatPassesThroughAFormUnseenLeavesNothingOnTheThread() {
    Cases.each(
        forms(),
        (form, shop) -> {
          Callable<?> decorated = writeThenOverflow(form, shop);
          assertThatThrownBy(decorated::call).hasCauseInstanceOf(StackOverflowError.class);
          shop.stock.losingEveryAnswer();

          Library.RESILIENCE4J.fail(3, () -> shop.lookUp(shop.item));
          Library.SPRING_RETRY.fail(3, () -> shop.lookUp(shop.item));

          assertThat(shop.stock.count()).isEqualTo(6);
          assertThat(shop.orderAnew()).isEqualTo("#2");
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteBeforeAnErrorStillStopsTheRetryAroundTheForm() {
    Cases.each(
        forms(),
        (form, shop) -> {
          Callable<?> decorated = writeThenOverflow(form, shop);

          Library.SPRING_RETRY.fail(3, () -> failLater(catchThrowable(decorated::call)));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  private static Callable<?> writeThenOverflow(Method form, Shop shop)
      throws ReflectiveOperationException {
    return decorate(
        form,
        3,
        () -> {
          shop.orderAnew();
          throw new StackOverflowError();
        });
  }

  private static List<Method> forms() {
    List<Method> forms =
        Stream.of(Retry.class.getMethods())
            .filter(method -> Modifier.isStatic(method.getModifiers()))
            .filter(
                method ->
                    method.getName().startsWith("decorate") && method.getParameterCount() == 2)
            .toList();
    assertThat(forms).hasSizeGreaterThanOrEqualTo(7);
    return forms;
  }

  /** What the decorated function throws comes as the cause of the callable's error. */
  private static Callable<?> decorate(Method form, int attempts, Supplier<?> work)
      throws ReflectiveOperationException {
    Class<?> type = form.getReturnType();
    Object function =
        Proxy.newProxyInstance(
            Retry.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> work.get());
    Object decorated = form.invoke(null, Library.retryOf(Library.config(attempts)), function);
    Method call =
        Stream.of(type.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .findAny()
            .orElseThrow();
    return () -> call.invoke(decorated, new Object[call.getParameterCount()]);
  }
}
