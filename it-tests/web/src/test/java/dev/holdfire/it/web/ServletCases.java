package dev.holdfire.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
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
  void theApplicationsErrorPageKeepsARefusal() {
    HttpResponse<String> answer = refusalAt(port(), "/own/plain");

    assertThat(answer.statusCode()).isEqualTo(500);
    assertThat(answer.body()).isEqualTo("own page");
  }
}
