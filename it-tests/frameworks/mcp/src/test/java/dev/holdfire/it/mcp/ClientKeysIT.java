package dev.holdfire.it.mcp;

import dev.holdfire.it.turns.McpDesk;
import dev.holdfire.it.turns.McpKeyCases;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ClientKeysIT extends McpKeyCases {
  @Override
  protected String call(McpDesk server, String tool, String title) {
    var transport = HttpClientStreamableHttpTransport.builder(server.url()).build();
    try (Caller caller = Caller.of(transport, Duration.ofMinutes(1))) {
      return caller.send(tool, Map.of("title", title));
    }
  }
}
