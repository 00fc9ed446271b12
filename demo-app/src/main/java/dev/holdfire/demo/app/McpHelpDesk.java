package dev.holdfire.demo.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Somebody else's MCP server with one tool. It has no annotation, so the agent leaves it alone. */
public final class McpHelpDesk implements AutoCloseable {
  private static final String TOOLS =
      """
      {"tools": [{"name": "create_ticket", "inputSchema": {"type": "object"},
                  "annotations": {"readOnlyHint": false}}]}""";

  private final ObjectMapper json = new ObjectMapper();
  private final HelpDeskClient helpDesk;
  private final HttpServer server;

  public McpHelpDesk(HelpDeskClient helpDesk) throws IOException {
    this.helpDesk = helpDesk;
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext("/mcp", this::serve);
    server.start();
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/mcp");
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = json.readTree(exchange.getRequestBody());
      ObjectNode answer =
          json.createObjectNode().put("jsonrpc", "2.0").set("id", request.get("id"));
      boolean isListing = request.path("method").asText().equals("tools/list");
      answer.set(
          "result",
          isListing
              ? json.readTree(TOOLS)
              : createTicket(request.at("/params/arguments/subject").asText()));
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      json.writeValue(exchange.getResponseBody(), answer);
    }
  }

  private JsonNode createTicket(String subject) {
    ObjectNode result = json.createObjectNode();
    ObjectNode content = result.putArray("content").addObject().put("type", "text");
    try {
      content.put("text", "Opened ticket " + helpDesk.post("tickets", subject));
    } catch (HelpDeskException failed) {
      content.put("text", failed.getMessage());
      result.put("isError", true);
    }
    return result;
  }
}
