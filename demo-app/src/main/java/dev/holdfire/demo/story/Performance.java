package dev.holdfire.demo.story;

import java.time.Instant;
import java.util.Objects;
import java.util.Properties;

/** The application's account of one story. Its times tell which spans belong to the story. */
public record Performance(Instant start, Instant end, String reply) {
  public static Performance readFrom(Properties transcript, Story story) {
    return new Performance(
        Instant.parse(required(transcript, story.id() + ".start")),
        Instant.parse(required(transcript, story.id() + ".end")),
        required(transcript, story.id() + ".reply"));
  }

  void writeTo(Properties transcript, Story story) {
    transcript.setProperty(story.id() + ".start", start.toString());
    transcript.setProperty(story.id() + ".end", end.toString());
    transcript.setProperty(story.id() + ".reply", reply);
  }

  public boolean wasRunningAt(Instant time) {
    return !time.isBefore(start) && time.isBefore(end);
  }

  private static String required(Properties transcript, String key) {
    return Objects.requireNonNull(transcript.getProperty(key), key);
  }
}
