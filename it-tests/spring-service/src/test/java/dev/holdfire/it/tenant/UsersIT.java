package dev.holdfire.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.RetryLimitException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.MDC;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;

/** Signed-in users, where no scope is set. A null user is nobody. */
class UsersIT {
  private static final String PER_TOOL =
      "scope-from=mdc:tenant,tool.checkOut.scope-from=principal,tool.refund.scope-from=none,tool.subscribe.scope-from=mdc:list";

  private final FarSide far = new FarSide();
  private final String cart = Fork.unique();
  private String lastId;
  private int probes;

  @Mutating
  String checkOut(String cart) {
    lastId = Invocation.current().id();
    return far.send(cart);
  }

  @Mutating(probe = "findRefund")
  String refund(@IdempotencyKey String order) {
    return far.send(order);
  }

  ProbeResult findRefund(String order) {
    probes++;
    return ProbeResult.applied("found");
  }

  @Mutating(dedupe = "1m")
  String subscribe(String list) {
    return far.send(list);
  }

  @ReadOnly
  String basket(String name) {
    return far.send(name);
  }

  @ForkedTest(bothWays = true)
  void oneUsersTimeoutHoldsOnlyThatUser() {
    lose("ann", () -> checkOut(cart));
    lose("bob", () -> checkOut(cart));

    assertThat(as("eve", () -> checkOut(cart))).isEqualTo("#3");
    for (String user : List.of("ann", "bob")) {
      Throwable refusal = catchThrowable(() -> as(user, () -> checkOut(cart)));
      assertThat(refusal instanceof RepeatBlockedException).isEqualTo(Fork.guarded());
    }
    assertThat(far.count()).isEqualTo(Fork.guarded() ? 3 : 5);
  }

  @ForkedTest
  void aCallWithNoUserMeetsAnybodys() {
    as("ann", () -> checkOut(cart));
    lose("bob", () -> checkOut(cart));

    assertThatThrownBy(() -> as(null, () -> checkOut(cart)))
        .isInstanceOf(RepeatBlockedException.class)
        .hasMessageContaining(lastId)
        .hasNoCause();
    assertThat(as("ann", () -> checkOut(cart))).isEqualTo("#3");
  }

  @ForkedTest
  void aRecordWithNoUserHoldsEverybodyUntilItIsSettled() {
    lose(null, () -> checkOut(cart));

    refused("ann", () -> checkOut(cart), "may have happened");
    Holdfire.resolve(lastId, Outcome.NOT_APPLIED);
    assertThat(as("ann", () -> checkOut(cart))).isEqualTo("#2");
  }

  @ForkedTest(bothWays = true)
  void aKeyIsSharedAndItsResultIsNot() {
    as("ann", () -> refund(cart));

    assertThat(as("ann", () -> refund(cart))).isEqualTo(Fork.guarded() ? "#1" : "#2");
    if (Fork.guarded()) {
      refused("bob", () -> refund(cart), "already applied");
      refused(null, () -> refund(cart), "already applied");
    }
  }

  @ForkedTest
  void aColleagueMeetsTheHoldButNeitherItsErrorNorItsProbe() {
    lose("ann", () -> refund(cart));

    assertThat(refused("bob", () -> refund(cart), "may have happened")).hasNoCause();
    assertThat(probes).isZero();
    assertThat(as("ann", () -> refund(cart))).isEqualTo("found");
  }

  @ForkedTest
  void dedupeAndRequestsReplayEachUsersOwnResult() {
    for (int round = 0; round < 2; round++) {
      assertThat(as("ann", () -> subscribe(cart))).isEqualTo("#1");
      assertThat(as("bob", () -> subscribe(cart))).isEqualTo("#2");
      assertThat(as("ann", this::checkOutInRequest)).isEqualTo("#3");
      assertThat(as("bob", this::checkOutInRequest)).isEqualTo("#4");
    }
  }

  @ForkedTest
  void usersOnOneThreadDoNotShareACap() {
    for (int i = 0; i < 3; i++) {
      lose("ann", () -> basket(cart));
    }

    assertThatThrownBy(() -> as("ann", () -> basket(cart))).isInstanceOf(RetryLimitException.class);
    assertThat(as("bob", () -> basket(cart))).isEqualTo("#4");
  }

  @ForkedTest
  void theUserFollowsWorkToAnotherThread() {
    lose("ann", () -> checkOut(cart));

    assertThat(as("bob", () -> CompletableFuture.supplyAsync(() -> checkOut(cart)).join()))
        .isEqualTo("#2");
  }

  @ForkedTest
  void aScopeReplacesTheUser() {
    try (Holdfire.Scope unused = Holdfire.scope("acme")) {
      as("ann", () -> refund(cart));
      assertThat(as("bob", () -> refund(cart))).isEqualTo("#1");

      lose("ann", () -> checkOut(cart));
      refused("bob", () -> checkOut(cart), "may have happened");
    }
  }

  @ForkedTest(settings = PER_TOOL)
  void eachToolMayTakeItsScopeFromElsewhere() {
    MDC.put("tenant", "acme");
    MDC.put("list", "news");
    lose("ann", () -> checkOut(cart));
    assertThat(as("bob", () -> checkOut(cart))).isEqualTo("#2");
    assertThat(as("ann", () -> refund(cart))).isEqualTo("#3");
    assertThat(as("ann", () -> subscribe(cart))).isEqualTo("#4");

    MDC.put("tenant", "globex");
    refused("ann", () -> checkOut(cart), "may have happened");
    assertThat(as("bob", () -> refund(cart))).isEqualTo("#3");
    assertThat(as("bob", () -> subscribe(cart))).isEqualTo("#4");

    MDC.put("list", "offers");
    assertThat(CompletableFuture.supplyAsync(() -> subscribe(cart)).join()).isEqualTo("#5");
  }

  private String checkOutInRequest() {
    try (Holdfire.Scope unused = Holdfire.request("checkout of " + cart)) {
      return checkOut(cart);
    }
  }

  private void lose(String user, Supplier<String> call) {
    far.losingAnswers(1);
    assertThatThrownBy(() -> as(user, call)).isInstanceOf(UncheckedIOException.class);
  }

  private Throwable refused(String user, Supplier<String> call, String because) {
    Throwable refusal = catchThrowable(() -> as(user, call));
    assertThat(refusal).isInstanceOf(RepeatBlockedException.class).hasMessageContaining(because);
    return refusal;
  }

  private static String as(String user, Supplier<String> call) {
    SecurityContextHolder.setContext(
        new SecurityContextImpl(
            user == null
                ? null
                : UsernamePasswordAuthenticationToken.authenticated(user, null, List.of())));
    try {
      return call.get();
    } finally {
      SecurityContextHolder.clearContext();
    }
  }
}
