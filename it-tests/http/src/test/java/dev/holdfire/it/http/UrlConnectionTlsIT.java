package dev.holdfire.it.http;

import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.ScriptedServer;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class UrlConnectionTlsIT extends UrlConnectionIT {
  @Override
  Script newServer() {
    return new ScriptedServer(Tls.CONTEXT);
  }
}
