package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.RetryLimitException;
import dev.holdfire.it.harness.ForkedTest;
import java.util.List;

class ScopeIT extends TicketCase {
  @ForkedTest(bothWays = true)
  void aCallInDoubtIsHeldOnlyInItsOwnScope() {
    lose(() -> inScope("acme", () -> create(title)));
    assertHeld(() -> inScope("acme", () -> create(title)));
    runs(() -> inScope("globex", () -> create(title)));
    runs(() -> create(title));
  }

  @ForkedTest
  void noTenantNameStandsForTheDefaultScope() {
    lose(() -> create(title));
    for (String tenant : List.of("default", "null", "-", "*")) {
      runs(() -> inScope(tenant, () -> create(title)));
    }
  }

  @ForkedTest
  void aKeyNeitherAnswersNorBlocksAnotherTenant() {
    inScope("acme", () -> createOnce(key, title));
    assertThat(inScope("globex", () -> createOnce(key, title))).isEqualTo("#2");
    assertThat(inScope("initech", () -> createOnce(key, unique()))).isEqualTo("#3");
    assertThat(inScope("acme", () -> createOnce(key, title))).isEqualTo("#1");
  }

  @ForkedTest
  void tenantAndKeyDoNotRunTogether() {
    inScope(key + "a", () -> createOnce("bc", title));
    runs(() -> inScope(key + "ab", () -> createOnce("c", title)));
  }

  @ForkedTest
  void aRequestIdDoesNotCrossScopes() {
    inScope("acme", () -> inRequest(key, () -> create(title)));
    assertThat(inScope("globex", () -> inRequest(key, () -> create(title)))).isEqualTo("#2");
    assertThat(inRequest(key, () -> inScope("initech", () -> create(title)))).isEqualTo("#3");
  }

  @ForkedTest
  void oneTenantsFailedReadsDoNotCapAnothers() {
    for (int i = 0; i < 3; i++) {
      lose(() -> inScope("acme", () -> find(title)));
    }
    unsent(RetryLimitException.class, () -> inScope("acme", () -> find(title)));
    runs(() -> inScope("globex", () -> find(title)));
  }

  @ForkedTest
  void theInnermostScopeWinsUntilItIsClosed() {
    lose(() -> inScope("inner", () -> create(title)));
    try (Holdfire.Scope unused = Holdfire.scope("outer")) {
      refused(() -> inScope("inner", () -> create(title)));
      lose(() -> create(title));
    }
    refused(() -> inScope("outer", () -> create(title)));
    runs(() -> create(title));
  }

  @ForkedTest
  void closingAScopeAgainLeavesALaterOneOpen() {
    lose(() -> inScope("later", () -> create(title)));
    Holdfire.Scope earlier = Holdfire.scope("earlier");
    earlier.close();
    try (Holdfire.Scope unused = Holdfire.scope("later")) {
      earlier.close();
      refused(() -> create(title));
    }
  }

  @ForkedTest
  void scopesClosedOutOfOrderLeaveNoTenantBehind() {
    lose(() -> create(title));
    Holdfire.Scope outer = Holdfire.scope("outer");
    Holdfire.Scope inner = Holdfire.scope("inner");
    outer.close();
    inner.close();
    refused(() -> create(title));
  }

  @ForkedTest
  void aScopeThatAToolLeftOpenDoesNotLetItsRepeatThrough() {
    nextRun(
        () -> {
          Holdfire.scope("leaked");
          throw new IllegalStateException();
        });
    thrown(IllegalStateException.class, () -> create(title));
    refused(() -> create(title));
  }
}
