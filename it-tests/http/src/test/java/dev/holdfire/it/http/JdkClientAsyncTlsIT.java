package dev.holdfire.it.http;

import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.ScriptedServer;
import java.net.http.HttpClient;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class JdkClientAsyncTlsIT extends JdkClientIT {
  @Override
  Script newServer() {
    return new ScriptedServer(Tls.CONTEXT);
  }

  @Override
  HttpClient.Builder builder() {
    return super.builder().sslContext(Tls.CONTEXT);
  }

  @Override
  Client newClient() {
    HttpClient client = builder().build();
    return request -> client.sendAsync(of(request), BodyHandlers.ofString()).get().statusCode();
  }
}
