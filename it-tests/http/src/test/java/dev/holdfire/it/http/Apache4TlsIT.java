package dev.holdfire.it.http;

import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.ScriptedServer;
import org.apache.http.impl.client.HttpClientBuilder;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class Apache4TlsIT extends Apache4IT {
  @Override
  Script newServer() {
    return new ScriptedServer(Tls.CONTEXT);
  }

  @Override
  HttpClientBuilder builder() {
    return super.builder().setSSLContext(Tls.CONTEXT);
  }
}
