package dev.holdfire.it.http;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Script;
import org.junit.jupiter.api.Tag;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;

@Tag("slow")
class WebClientHttp2IT extends WebClientIT {
  @Override
  Script newServer() {
    return Http2Server.start();
  }

  @Override
  @SuppressWarnings("deprecation") // The oldest supported version has no other way.
  HttpClient netty() {
    Http2SslContextSpec trusting =
        Http2SslContextSpec.forClient().configure(tls -> tls.trustManager(Tls.TRUST));
    return super.netty().protocol(HttpProtocol.H2).secure(tls -> tls.sslContext(trusting));
  }

  @ForkedTest(settings = SETTINGS)
  void aRefusedStreamIsSentAgain() throws Exception {
    assertRefusedStreamsAreRetried();
  }
}
