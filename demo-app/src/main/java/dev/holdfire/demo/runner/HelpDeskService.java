package dev.holdfire.demo.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.holdfire.demo.story.Story;
import dev.holdfire.demo.story.Tally;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The far side: tickets, emails and refunds, with a record of its own that the application cannot
 * touch. Each story has its own path, {@code /<story id>/}, and its own outage.
 */
final class HelpDeskService implements HttpHandler {
  /** Somebody has changed every ticket since the application read it. */
  private static final String TICKET_VERSION = "2";

  private final List<Story> stories;
  private final Runnable killApplication;
  private final OnCall onCall;
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private final Map<String, Integer> refundsByOrder = new HashMap<>();

  HelpDeskService(List<Story> stories, Runnable killApplication, OnCall onCall) {
    this.onCall = onCall;
    this.stories = stories;
    this.killApplication = killApplication;
  }

  Tally tally(Story story) {
    return tallies.getOrDefault(story.id(), Tally.NOTHING);
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      String path = exchange.getRequestURI().getPath();
      for (Story story : stories) {
        if (path.startsWith("/" + story.id() + "/")) {
          if (path.endsWith("/on-call")) {
            onCall.settle(tally(story).writes() > 0);
            respond(exchange, 200, "Done");
          } else if (exchange.getRequestMethod().equals("GET")) {
            read(exchange, story, path);
          } else {
            write(exchange, story, path, body);
          }
          return;
        }
      }
      respond(exchange, 404, "No such story");
    }
  }

  private void write(HttpExchange exchange, Story story, String path, String body)
      throws IOException {
    String version = exchange.getRequestHeaders().getFirst("If-Match");
    if (version != null && !version.equals(TICKET_VERSION)) {
      count(story, Tally.TURNED_AWAY);
      respond(exchange, 412, TICKET_VERSION);
      return;
    }
    if (story.throttles(tally(story).requests() + 1)) {
      count(story, Tally.TURNED_AWAY);
      respond(exchange, 429, "Too many requests");
      return;
    }
    Tally tally = count(story, Tally.WRITE);
    if (path.endsWith("/refunds")) {
      refundsByOrder.putIfAbsent(body, tally.writes());
    }
    // An exchange that is closed unanswered drops its connection: committed, and the answer lost.
    if (hasRecovered(story, tally)) {
      respond(exchange, 201, Integer.toString(tally.writes()));
    } else if (story.crashes()) {
      killApplication.run();
    }
  }

  private void read(HttpExchange exchange, Story story, String path) throws IOException {
    String number = path.substring(path.lastIndexOf('/') + 1);
    if (!hasRecovered(story, count(story, Tally.READ))) {
      // Not a dropped connection: the JDK's client would send the GET again, and blur the count.
      respond(exchange, 503, "Unavailable");
    } else if (path.contains("/refunds/")) {
      Integer refund = refundsByOrder.get(number);
      respond(exchange, refund == null ? 404 : 200, refund == null ? "" : refund.toString());
    } else {
      respond(exchange, 200, "Ticket " + number + " is open");
    }
  }

  private Tally count(Story story, Tally request) {
    return tallies.merge(story.id(), request, Tally::plus);
  }

  private static boolean hasRecovered(Story story, Tally tally) {
    return !story.fails(tally.requests());
  }

  private static void respond(HttpExchange exchange, int status, String text) throws IOException {
    LoopbackServer.respond(exchange, status, text.getBytes(UTF_8));
  }
}
