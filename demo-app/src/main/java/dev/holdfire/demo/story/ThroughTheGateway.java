package dev.holdfire.demo.story;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.McpHelpDesk;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A host tries a failing MCP tool three times, as LangChain's retry middleware does. Neither it nor
 * the server knows Holdfire. In the guarded run, the gateway stands between them.
 */
final class ThroughTheGateway implements Story {
  private static final String AGENT = "-javaagent:";
  private static final String CALL =
      """
      {"jsonrpc": "2.0", "id": %d, "method": "tools/call",
       "params": {"name": "create_ticket", "arguments": {"subject": "VPN is down"}}}""";

  @Override
  public String title() {
    return "An MCP host retries, through the gateway";
  }

  @Override
  public int failingRequests() {
    return 2;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Writes(1, "ticket");
  }

  @Override
  public Optional<String> replyHeading() {
    return Optional.of("The gateway told the host");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    Optional<String> agent =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(option -> option.startsWith(AGENT))
            .findFirst();
    try (McpHelpDesk server = new McpHelpDesk(helpDesk)) {
      return agent.isPresent()
          ? throughGateway(agent.get().substring(AGENT.length()), server.address())
          : retry(server.address());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The gateway is the agent's own jar, with the agent's settings. */
  private static String throughGateway(String agent, URI server)
      throws IOException, InterruptedException {
    String[] jarAndSettings = (agent + "=").split("=", 2);
    String java = ProcessHandle.current().info().command().orElseThrow();
    List<String> command =
        new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-jar", jarAndSettings[0], "mcp"));
    command.addAll(
        List.of(
            "--set",
            jarAndSettings[1].replaceFirst("=$", ""),
            "--listen",
            "0",
            "--url",
            server.toString()));
    Process gateway = new ProcessBuilder(command).start();
    try {
      String listening =
          gateway
              .errorReader()
              .lines()
              .filter(line -> line.contains("Listening on "))
              .findFirst()
              .orElseThrow();
      return retry(URI.create(listening.substring(listening.indexOf("http://"))));
    } finally {
      gateway.toHandle().destroy();
      gateway.waitFor();
    }
  }

  private static String retry(URI endpoint) throws IOException, InterruptedException {
    HttpClient http = HttpClient.newHttpClient();
    for (int attempt = 1; ; attempt++) {
      HttpRequest call =
          HttpRequest.newBuilder(endpoint)
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(CALL.formatted(attempt)))
              .build();
      JsonNode result =
          new ObjectMapper()
              .readTree(http.send(call, HttpResponse.BodyHandlers.ofString()).body())
              .path("result");
      if (attempt == 3 || !result.path("isError").asBoolean()) {
        return result.at("/content/0/text").asText();
      }
    }
  }
}
