package dev.holdfire.demo.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.holdfire.demo.story.Story;
import dev.holdfire.demo.story.Tally;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The far side: tickets and emails, with a record of its own that the application cannot touch.
 * Each story has its own path, {@code /<story id>/}, and its own outage.
 */
final class HelpDeskService implements HttpHandler {
  private final List<Story> stories;
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();

  HelpDeskService(List<Story> stories) {
    this.stories = stories;
  }

  Tally tally(Story story) {
    return tallies.getOrDefault(story.id(), Tally.NOTHING);
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      String path = exchange.getRequestURI().getPath();
      for (Story story : stories) {
        if (path.startsWith("/" + story.id() + "/")) {
          if (exchange.getRequestMethod().equals("GET")) {
            read(exchange, story, path.substring(path.lastIndexOf('/') + 1));
          } else {
            write(exchange, story);
          }
          return;
        }
      }
      respond(exchange, 404, "No such story");
    }
  }

  private void write(HttpExchange exchange, Story story) throws IOException {
    Tally tally = tallies.merge(story.id(), new Tally(1, 0), Tally::plus);
    // An exchange that is closed unanswered drops its connection: committed, and the answer lost.
    if (hasRecovered(story, tally)) {
      respond(exchange, 201, Integer.toString(tally.writes()));
    }
  }

  private void read(HttpExchange exchange, Story story, String ticket) throws IOException {
    Tally tally = tallies.merge(story.id(), new Tally(0, 1), Tally::plus);
    if (hasRecovered(story, tally)) {
      respond(exchange, 200, "Ticket " + ticket + " is open");
    } else {
      // Not a dropped connection: the JDK's client would send the GET again, and blur the count.
      respond(exchange, 503, "Unavailable");
    }
  }

  private static boolean hasRecovered(Story story, Tally tally) {
    return tally.writes() + tally.reads() > story.failingRequests();
  }

  private static void respond(HttpExchange exchange, int status, String text) throws IOException {
    LoopbackServer.respond(exchange, status, text.getBytes(UTF_8));
  }
}
