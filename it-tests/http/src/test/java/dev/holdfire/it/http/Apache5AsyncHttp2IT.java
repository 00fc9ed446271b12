package dev.holdfire.it.http;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.Waits;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class Apache5AsyncHttp2IT extends Apache5AsyncIT {
  @Override
  Script newServer() {
    return Http2Server.start();
  }

  @Override
  HttpAsyncClientBuilder builder(int reportsOfAFailure) {
    return super.builder(reportsOfAFailure)
        .setConnectionManager(
            PoolingAsyncClientConnectionManagerBuilder.create()
                .setTlsStrategy(new DefaultClientTlsStrategy(Tls.CONTEXT))
                .build());
  }

  /** It has no timeout for one stream, so its caller stops waiting once the request has arrived. */
  @Override
  Client newClient() {
    CloseableHttpAsyncClient client = started();
    return request -> {
      Future<SimpleHttpResponse> answer = client.execute(of(request), null);
      Waits.until(() -> answer.isDone() || server().count() > 0);
      return answer.get(request.timeoutMillis(), TimeUnit.MILLISECONDS).getCode();
    };
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return EnumSet.complementOf(EnumSet.of(Fault.TIMEOUT));
  }

  @ForkedTest(settings = SETTINGS)
  void aRefusedStreamIsSentAgain() throws Exception {
    assertRefusedStreamsAreRetried();
  }
}
