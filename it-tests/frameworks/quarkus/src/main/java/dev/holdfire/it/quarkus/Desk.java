package dev.holdfire.it.quarkus;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.langchain4j.agent.tool.Tool;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * The tools, which tell the test's server of each run. A {@code TokenStream} can use only those
 * that claim not to block, and the other one moves all tools of a {@code Multi} to a worker.
 */
@ApplicationScoped
public class Desk {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @ConfigProperty(name = "desk.url")
  String url;

  @Mutating
  @NonBlocking
  @Tool(name = "open_ticket", value = "Opens a ticket")
  public String create(String title) throws IOException, InterruptedException {
    return post(title);
  }

  @Tool("Has no mark")
  public String comment(String title) throws IOException, InterruptedException {
    return post(title);
  }

  @ReadOnly
  @NonBlocking
  @Tool("Never changes")
  public String status(String title) throws IOException, InterruptedException {
    return post(title);
  }

  private String post(String title) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/desk"))
            .POST(HttpRequest.BodyPublishers.ofString(title))
            .build();
    return client.send(request, HttpResponse.BodyHandlers.ofString()).body();
  }
}
