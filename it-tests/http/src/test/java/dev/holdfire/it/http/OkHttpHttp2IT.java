package dev.holdfire.it.http;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Script;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class OkHttpHttp2IT extends OkHttpIT {
  @Override
  Script newServer() {
    return Http2Server.start();
  }

  @Override
  OkHttpClient.Builder builder() {
    return super.builder().sslSocketFactory(Tls.SOCKETS, Tls.TRUST);
  }

  @ForkedTest(settings = SETTINGS)
  void aRefusedStreamIsSentAgain() throws Exception {
    assertRefusedStreamsAreRetried();
  }
}
