package dev.holdfire.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Mutating;
import dev.holdfire.ProbeResult;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.MDC;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/** A probe in the background finds what its call found on the caller's thread. */
class BackgroundProbeIT {
  private static final String SETTINGS =
      "probe.every=1ms,probe.settle=0s,tool.order.scope-from=mdc:tenant";

  private final List<String> writes = new CopyOnWriteArrayList<>();
  private final List<String> probes = new CopyOnWriteArrayList<>();

  @ForkedTest(settings = SETTINGS)
  void eachUsersCallIsProbedAsThatUserAndInItsTenant() {
    String item = Fork.unique();
    as("alice", "acme");
    assertThatThrownBy(() -> order(item, true)).isInstanceOf(UncheckedIOException.class);
    as("bob", "globex");
    assertThatThrownBy(() -> order(item, false)).isInstanceOf(UncheckedIOException.class);
    SecurityContextHolder.clearContext();
    MDC.clear();
    assertThatThrownBy(() -> order(item, false)).isInstanceOf(UncheckedIOException.class);

    Waits.until(() -> Fork.log().lines().filter(line -> line.contains(" settled ")).count() == 3);

    assertThat(probes).containsExactly("alice acme", "bob globex", "nobody null");
    as("bob", "globex");
    assertThatThrownBy(() -> order(item, false)).isInstanceOf(UncheckedIOException.class);
    as("alice", "acme");
    assertThat(order(item, true)).isEqualTo("found");
    assertThat(writes).containsExactly("alice acme");
  }

  @Mutating(probe = "findOrder")
  String order(String item, boolean arrives) {
    if (arrives) {
      writes.add(caller());
    }
    throw new UncheckedIOException(new SocketTimeoutException());
  }

  ProbeResult findOrder(String item, boolean arrives) {
    probes.add(caller());
    return writes.contains(caller()) ? ProbeResult.applied("found") : ProbeResult.notApplied();
  }

  private static void as(String user, String tenant) {
    SecurityContextHolder.setContext(UserCases.contextOf(user));
    MDC.put("tenant", tenant);
  }

  private static String caller() {
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    return (user == null ? "nobody" : user.getName()) + " " + MDC.get("tenant");
  }
}
