package dev.holdfire.it.http;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Script;
import java.net.http.HttpClient;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class JdkClientHttp2IT extends JdkClientIT {
  @Override
  Script newServer() {
    return Http2Server.start();
  }

  @Override
  HttpClient.Builder builder() {
    return super.builder().sslContext(Tls.CONTEXT).version(HttpClient.Version.HTTP_2);
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of();
  }

  @ForkedTest(settings = SETTINGS)
  void aRefusedStreamIsSentAgain() throws Exception {
    assertRefusedStreamsAreRetried();
  }
}
