package dev.holdfire.it.http;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Script;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.TrustOptions;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class VertxHttp2IT extends VertxIT {
  @Override
  Script newServer() {
    return Http2Server.start();
  }

  @Override
  HttpClientOptions options() {
    return super.options()
        .setProtocolVersion(HttpVersion.HTTP_2)
        .setUseAlpn(true)
        .setTrustOptions(TrustOptions.wrap(Tls.TRUST));
  }

  @ForkedTest(settings = SETTINGS)
  void aRefusedStreamIsSentAgain() throws Exception {
    assertRefusedStreamsAreRetried();
  }
}
