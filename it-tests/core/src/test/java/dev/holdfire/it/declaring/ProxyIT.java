package dev.holdfire.it.declaring;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.calls.Gate;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.ProxyFactory;

/** Proxies in front of an implementation. */
class ProxyIT extends ToolCase {
  private final Office office = new Office(far);

  @ForkedTest(bothWays = true)
  void aSpringJdkProxyIsNoSecondInvocation() {
    assertTransparent(spring(false, office, call -> call.proceed()));
  }

  @ForkedTest(bothWays = true)
  void aSpringCglibProxyIsNoSecondInvocation() {
    assertTransparent(spring(true, office, call -> call.proceed()));
  }

  @ForkedTest(bothWays = true)
  void aHandWrittenProxyIsNoSecondInvocation() {
    assertTransparent(forwardingTo(office));
  }

  @ForkedTest
  void neitherIsAStackOfProxies() {
    Desk cglib = spring(true, office, call -> call.proceed());
    assertTransparent(forwardingTo(spring(false, cglib, call -> call.proceed())));
  }

  @ForkedTest
  void anInterceptorThatRetriesIsHeldLikeAnyLoop() {
    for (boolean cglib : List.of(false, true)) {
      Desk desk =
          spring(
              cglib,
              office,
              call -> {
                lose(((ProxyMethodInvocation) call).invocableClone()::proceed);
                return refused(call::proceed).invocationId();
              });
      runs(() -> desk.send(unique()));
    }
  }

  @ForkedTest
  void aHandlerThatRetriesIsHeldLikeAnyLoop() {
    Desk desk =
        proxy(
            (self, method, arguments) -> {
              lose(() -> office.send(title));
              return refused(() -> office.send(title)).invocationId();
            });
    runs(() -> desk.send(title));
  }

  @ForkedTest
  void anInterceptorThatFailsBeforeTheImplementationHoldsNothing() {
    for (boolean cglib : List.of(false, true)) {
      AtomicBoolean signedIn = new AtomicBoolean();
      Desk desk =
          spring(
              cglib,
              office,
              call -> {
                if (!signedIn.getAndSet(true)) {
                  throw new SecurityException("Sign in first");
                }
                return call.proceed();
              });
      unsent(SecurityException.class, () -> desk.send(title));
      runs(() -> desk.send(title));
    }
  }

  @ForkedTest
  void aHandlerThatWrapsARejectionDoesNotPutItInDoubt() {
    Desk careless = proxy((self, method, arguments) -> method.invoke(office, arguments));
    far.losingAnswers(1);
    assertThatThrownBy(() -> careless.reserve(title))
        .hasRootCauseInstanceOf(SocketTimeoutException.class);
    runs(() -> careless.reserve(title));
  }

  @ForkedTest
  void aHandlerMayCallTheImplementationOnAnotherThread() {
    Desk desk =
        proxy((self, method, arguments) -> onAnotherThread(() -> office.send(title)).join());
    runs(() -> desk.send(title));
    runs(() -> desk.send(title));
  }

  @ForkedTest
  void aHandlerMayFanOutToSeveralImplementations() {
    Sender branch = new InheritanceIT.Courier(far);
    Desk both = proxy((self, method, arguments) -> office.send(title) + branch.send(title));
    assertThat(both.send(title)).isEqualTo("#1#2");
  }

  @ForkedTest
  void aProxyTakesNoAttemptNumbersFromANamedTool() {
    Desk desk = forwardingTo(office);
    lose(() -> desk.stamp(title));
    assertThat(desk.stamp(title)).isEqualTo(2);
    assertThat(desk.stamp(title)).isEqualTo(1);
  }

  @ForkedTest
  void twinsThatMeetInsideAHandlerAreTwinsOfTheImplementation() {
    Gate slow = new Gate(1);
    AtomicBoolean connected = new AtomicBoolean();
    Desk desk =
        proxy(
            (self, method, arguments) -> {
              if (!connected.getAndSet(true)) {
                slow.pass();
              }
              return office.send(title);
            });
    CompletableFuture<String> first = onAnotherThread(() -> desk.send(title));
    slow.awaitArrivals();
    refused(() -> desk.send(title));
    slow.open();
    first.join();
    refused(() -> desk.send(title));
  }

  @ForkedTest
  void aProxyWithNoImplementationIsTheTool() {
    InvocationHandler remote = (self, method, arguments) -> far.send(method.getName());
    assertWrite(title -> proxy(remote).send(title));
    assertRead(proxy(remote)::look);
  }

  @ForkedTest
  void soIsOneWhoseHandlerUsesOtherTools() {
    Desk desk =
        proxy(
            (self, method, arguments) -> {
              new Office(new FarSide()).look("token");
              return far.send(title);
            });
    assertWrite(desk::send);
  }

  @ForkedTest
  void soIsOneWhoseHandlerHoldsAnImplementationThatItDoesNotCall() {
    Desk standby = office;
    Desk desk =
        proxy(
            (self, method, arguments) ->
                method.getName().equals("send")
                    ? far.send("remote")
                    : method.invoke(standby, arguments));
    assertWrite(desk::send);
  }

  private void assertTransparent(Desk proxy) {
    assertWrite(proxy::send);
    assertRead(proxy::look);
    assertRead(proxy::reserve);

    Throwable error = lose(() -> proxy.send(title));
    assertThat(Holdfire.explain(error)).hasSize(guarded() ? 1 : 0);
    assertHeld(() -> office.send(title));

    String direct = unique();
    lose(() -> office.send(direct));
    assertHeld(() -> proxy.send(direct));

    String first = proxy.pay(title);
    assertThat(List.of(office.pay(title), proxy.pay(title)))
        .allMatch(answer -> answer.equals(first) == guarded());
  }

  private static Desk spring(boolean cglib, Desk target, MethodInterceptor interceptor) {
    ProxyFactory factory = new ProxyFactory();
    factory.setTarget(target);
    factory.addInterface(Desk.class);
    factory.setProxyTargetClass(cglib);
    factory.addAdvice(interceptor);
    return (Desk) factory.getProxy();
  }

  private static Desk forwardingTo(Desk target) {
    return proxy(
        (self, method, arguments) -> {
          try {
            return method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  private static Desk proxy(InvocationHandler handler) {
    return (Desk)
        Proxy.newProxyInstance(Desk.class.getClassLoader(), new Class<?>[] {Desk.class}, handler);
  }

  public interface Desk extends Sender {
    @Mutating
    String pay(@IdempotencyKey String invoice);

    @Mutating(notAppliedOn = UncheckedIOException.class)
    String reserve(String title);

    @Mutating(name = "stamp", idempotent = true)
    int stamp(String title);

    @ReadOnly
    String look(String title);
  }

  static class Office implements Desk {
    private final FarSide far;

    Office(FarSide far) {
      this.far = far;
    }

    @Override
    public String send(String title) {
      return far.send(title);
    }

    @Override
    public String pay(String invoice) {
      return far.send("pay " + invoice);
    }

    @Override
    public String reserve(String title) {
      return far.send("reserve " + title);
    }

    @Override
    public int stamp(String title) {
      far.send("stamp " + title);
      return Invocation.current().attempt();
    }

    @Override
    public String look(String title) {
      return far.send("look " + title);
    }
  }
}
