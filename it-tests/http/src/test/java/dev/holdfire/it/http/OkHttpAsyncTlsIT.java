package dev.holdfire.it.http;

import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.ScriptedServer;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class OkHttpAsyncTlsIT extends OkHttpIT {
  @Override
  Script newServer() {
    return new ScriptedServer(Tls.CONTEXT);
  }

  @Override
  OkHttpClient.Builder builder() {
    return super.builder().sslSocketFactory(Tls.SOCKETS, Tls.TRUST);
  }

  @Override
  Response execute(Call call) throws Exception {
    return enqueue(call).get();
  }
}
