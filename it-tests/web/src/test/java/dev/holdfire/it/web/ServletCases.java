package dev.holdfire.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.net.http.HttpResponse;
import java.util.List;

/** A container with an error page for 410, and in the context {@code /own} one for 500. */
abstract class ServletCases extends PlainServerCases {
  @Override
  List<String> routes() {
    return DeskServlet.ROUTES;
  }

  @Override
  List<String> detachedRoutes() {
    return DeskServlet.DETACHED_ROUTES;
  }

  @ForkedTest
  void aWriteAfterTheAnswerStillBelongsToItsRequestAndItsCredentials() {
    String title = Fork.unique();
    post("/accepted", title, KEY, title, "Cookie", "session=1");
    post("/plain", "look", KEY, "another", "Cookie", "session=2");
    Desk.gate(title).countDown();
    Waits.until(() -> !Desk.LATE_RESULTS.isEmpty());
    String first = Desk.LATE_RESULTS.remove();

    post("/accepted", title, KEY, title, "Cookie", "session=1");
    Waits.until(() -> !Desk.LATE_RESULTS.isEmpty());

    assertThat(Desk.LATE_RESULTS.remove()).isEqualTo(first);
    assertThat(Desk.opened(title)).isEqualTo(1);
  }

  @ForkedTest
  void theApplicationsErrorPageKeepsARefusal() {
    HttpResponse<String> answer = refusalAt(port(), "/own/plain");

    assertThat(answer.statusCode()).isEqualTo(500);
    assertThat(answer.body()).isEqualTo("own page");
  }
}
