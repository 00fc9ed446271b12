package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;

/** The deprecated client has a retry loop of its own. */
class Apache4LegacyIT extends HttpCase {
  @ForkedTest(bothWays = true, settings = SETTINGS)
  @SuppressWarnings("deprecation")
  void aDeleteGoesOutOnceAndAGetAsOftenAsEver() {
    var client = closing(new org.apache.http.impl.client.DefaultHttpClient());
    server().always(Reply.DROP);

    outcomeOf(() -> Tools.write(() -> client.execute(Apache4IT.of(request("DELETE")))));
    assertThat(server().count()).isEqualTo(guarded() ? 1 : 4);

    outcomeOf(() -> Tools.write(() -> client.execute(Apache4IT.of(request("GET")))));
    assertThat(methods()).filteredOn("GET"::equals).hasSize(4);
  }
}
