package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpResponse;

class Apache5MinimalIT extends HttpCase {
  @ForkedTest(settings = SETTINGS)
  void theDerivedKeyDoesNotStayOnTheApplicationsRequest() throws Exception {
    CloseableHttpClient client = closing(HttpClients.createMinimal());
    ClassicHttpRequest request = Apache5IT.of(request("DELETE"));

    Tools.idempotent(unique(), () -> client.execute(request, HttpResponse::getCode));

    assertThat(keys()).hasSize(1).doesNotContainNull();
    assertThat(request.containsHeader(Request.KEY)).isFalse();
  }
}
