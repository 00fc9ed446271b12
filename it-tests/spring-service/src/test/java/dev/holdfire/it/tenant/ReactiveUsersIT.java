package dev.holdfire.it.tenant;

import static dev.holdfire.it.tenant.UserCases.contextOf;
import static dev.holdfire.it.tenant.UserCases.outcomeOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.security.core.context.ReactiveSecurityContextHolder.clearContext;
import static org.springframework.security.core.context.ReactiveSecurityContextHolder.getContext;
import static org.springframework.security.core.context.ReactiveSecurityContextHolder.withSecurityContext;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.tenant.Bank.Route;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.springframework.security.core.context.SecurityContext;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Users in Reactor's context, whose {@code Mono} may answer at once, later or never. */
@Tag("slow")
class ReactiveUsersIT implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final List<Route> ROUTES = List.of(Route.values());

  private final Bank bank = new Bank();

  @Override
  public void close() {
    Hooks.disableAutomaticContextPropagation();
  }

  @ForkedTest(bothWays = true)
  void aTimeoutBlocksOnlyItsUser() {
    ROUTES.forEach(loading(user -> user)::aTimeoutBlocksOnlyItsUser);
  }

  @ForkedTest
  void aKeysResultGoesOnlyToItsUser() {
    ROUTES.forEach(loading(user -> user)::aKeysResultGoesOnlyToItsUser);
  }

  @ForkedTest
  void soItIsWhenReactorPropagatesThreadLocals() {
    Hooks.enableAutomaticContextPropagation();

    ROUTES.forEach(loading(user -> user)::aKeysResultGoesOnlyToItsUser);
  }

  @ForkedTest
  void aCallWaitsForASlowUserUnlessThatWouldBlockAnEventLoop() {
    EnumSet.complementOf(EnumSet.of(Route.BLOCKING_TOOL_AFTER_A_TIMER))
        .forEach(loading(ReactiveUsersIT::slowly)::aKeysResultGoesOnlyToItsUser);

    Mono<String> onEventLoop = bank.pay(Route.BLOCKING_TOOL_AFTER_A_TIMER, Fork.unique(), null);
    assertThat(
            onEventLoop
                .contextWrite(withSecurityContext(Mono.never()))
                .block(Duration.ofSeconds(9)))
        .startsWith("#");
  }

  @ForkedTest
  void aSlowUserThatTheApplicationHasLoadedIsKnownEverywhereAndNotLoadedAgain() {
    AtomicInteger loads = new AtomicInteger();
    UserCases cases =
        new UserCases(
            bank,
            (user, route, bill, key) ->
                getContext()
                    .then(Mono.defer(() -> outcomeOf(bank.pay(route, bill, key))))
                    .contextWrite(
                        withSecurityContext(
                            slowly(Mono.just(contextOf(user)))
                                .doOnNext(loaded -> loads.incrementAndGet())))
                    .block(LIMIT));

    ROUTES.forEach(cases::aKeysResultGoesOnlyToItsUser);

    assertThat(loads).hasValue(3 * ROUTES.size());
  }

  @ForkedTest(settings = "scope-from=principal")
  void asAScopeEvenASlowUserIsKnownEverywhere() {
    ROUTES.forEach(loading(ReactiveUsersIT::slowly)::eachUserHasKeysOfTheirOwn);
  }

  @ForkedTest(bothWays = true)
  void aPipelineThatCallsNoToolLoadsNoUser() {
    AtomicInteger loads = new AtomicInteger();
    Mono<SecurityContext> counted =
        Mono.fromSupplier(() -> contextOf("user " + loads.incrementAndGet()));

    Mono<String> work =
        Mono.delay(Duration.ofMillis(1))
            .publishOn(Schedulers.boundedElastic())
            .map(tick -> "done")
            .retry(1);

    assertThat(work.contextWrite(withSecurityContext(counted)).block(LIMIT)).isEqualTo("done");
    assertThat(loads).hasValue(0);
  }

  @ForkedTest(bothWays = true)
  void aUserThatFailsToLoadFailsNoCall() {
    UserCases failing = loading(user -> Mono.error(new IllegalStateException("no session store")));

    for (Route route : ROUTES) {
      assertThat(failing.client().pay("alice", route, Fork.unique(), null)).startsWith("#");
    }
  }

  @ForkedTest
  void theUserHoldsOnlyUpstreamAndUntilItIsClearedOrReplaced() {
    String key = Fork.unique();
    Mono<String> payment = Mono.defer(() -> outcomeOf(bank.pay(Route.BLOCKING_TOOL, key, key)));
    var alice = withSecurityContext(Mono.just(contextOf("alice")));
    var bob = withSecurityContext(Mono.just(contextOf("bob")));

    assertThat(payment.contextWrite(alice).contextWrite(bob).block(LIMIT)).isEqualTo("#1");
    assertThat(payment.flux().contextWrite(alice).blockLast(LIMIT)).isEqualTo("#1");

    assertThat(
            List.of(
                payment.contextWrite(clearContext()).contextWrite(alice).block(LIMIT),
                Mono.just("signed in").contextWrite(alice).then(payment).block(LIMIT),
                payment.block(LIMIT)))
        .containsOnly("RepeatBlockedException");
  }

  @ForkedTest(bothWays = true)
  void aFatalErrorInAUsersPipelineReachesItsSubscriberAfterOneRun() {
    AtomicInteger runs = new AtomicInteger();
    Mono<Object> broken =
        Mono.fromCallable(
            () -> {
              throw new NoClassDefFoundError("run " + runs.incrementAndGet());
            });

    assertThatThrownBy(
            broken.contextWrite(withSecurityContext(Mono.just(contextOf("alice"))))::block)
        .isInstanceOf(NoClassDefFoundError.class)
        .hasMessage("run 1");
  }

  private UserCases loading(UnaryOperator<Mono<SecurityContext>> how) {
    return new UserCases(
        bank,
        (user, route, bill, key) ->
            outcomeOf(bank.pay(route, bill, key))
                .contextWrite(withSecurityContext(how.apply(Mono.just(contextOf(user)))))
                .block(LIMIT));
  }

  private static Mono<SecurityContext> slowly(Mono<SecurityContext> user) {
    return user.delayElement(Duration.ofMillis(10));
  }
}
