package dev.holdfire.it.http;


import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.ScriptedServer;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;

class Apache5TlsIT extends Apache5IT {
  @Override
  Script newServer() {
    return new ScriptedServer(Tls.CONTEXT);
  }

  @Override
  @SuppressWarnings("deprecation") // The oldest supported version has no other way.
  HttpClientBuilder builder() {
    return super.builder()
        .setConnectionManager(
            PoolingHttpClientConnectionManagerBuilder.create()
                .setSSLSocketFactory(new org.apache.hc.client5.http.ssl.SSLConnectionSocketFactory(Tls.CONTEXT))
                .build());
  }
}
