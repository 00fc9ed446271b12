package dev.holdfire.it.web;

import static dev.holdfire.it.web.ServedCases.KEY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkSettings;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Nothing listens on the port of the ledger's database. */
class LedgerDownIT implements ForkSettings {
  @Override
  public String moreSettings() {
    try {
      return "ledger=jdbc:postgresql://127.0.0.1:" + Ports.reserve() + "/ledger";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ForkedTest
  void onlyARequestThatWritesIsTurnedAway() {
    ServedCases server = new TomcatIT();
    String title = Fork.unique();

    var keyed = server.post("/plain", title, KEY, title);

    ServedCases.assertProblem(keyed, 503, "unrecorded");
    assertThat(keyed.headers().firstValue("Retry-After")).isPresent();
    assertThat(keyed.body()).doesNotContain("postgresql", "127.0.0.1");
    ServedCases.assertProblem(server.post("/plain", title), 503, "unrecorded");
    ServedCases.assertProblem(server.post("/filtered", title, KEY, title), 503, "unrecorded");
    assertThat(Desk.opened(title)).isZero();
    for (String path : List.of("/plain", "/dispatched", "/filtered")) {
      assertThat(server.post(path, "look", KEY, title).body()).isEqualTo("nothing to do");
    }
  }
}
