package dev.holdfire.demo.story;

import dev.holdfire.HoldfireException;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.HelpDeskException;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Properties;

/** The main class of the application's JVM. It plays stories, and never asks if it is guarded. */
public final class Player {
  private Player() {}

  /** Takes the service's address, the file to write the transcript to, and the stories' ids. */
  public static void main(String[] arguments) throws IOException {
    URI service = URI.create(arguments[0]);
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    Properties transcript = new Properties();
    for (String id : List.of(arguments).subList(2, arguments.length)) {
      Story story = Stories.withId(id);
      Instant start = Instant.now();
      String reply = play(story, new HelpDeskClient(http, service.resolve(story.id() + "/")));
      new Performance(start, Instant.now(), reply).writeTo(transcript, story);
    }
    try (Writer file = Files.newBufferedWriter(Path.of(arguments[1]))) {
      transcript.store(file, null);
    }
  }

  private static String play(Story story, HelpDeskClient helpDesk) {
    try {
      return story.play(helpDesk);
    } catch (HelpDeskException | HoldfireException expected) {
      // Any other exception is a bug, and should crash the run.
      return expected.getClass().getSimpleName() + ": " + expected.getMessage();
    }
  }
}
