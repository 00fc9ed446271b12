package dev.holdfire.it.http;

import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.ScriptedServer;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class Apache5TlsIT extends Apache5IT {
  @Override
  Script newServer() {
    return new ScriptedServer(Tls.CONTEXT);
  }

  @Override
  @SuppressWarnings("deprecation") // The oldest supported version has no other way.
  PoolingHttpClientConnectionManagerBuilder pool() {
    return super.pool()
        .setSSLSocketFactory(
            new org.apache.hc.client5.http.ssl.SSLConnectionSocketFactory(Tls.CONTEXT));
  }
}
