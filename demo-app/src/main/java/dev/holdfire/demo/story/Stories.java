package dev.holdfire.demo.story;

import java.util.List;

/** The stories, in the order in which they are played and shown. */
public final class Stories {
  private Stories() {}

  public static List<Story> all() {
    return List.of(
        new RetriedWrite(),
        new NestedRetries(),
        new CoordinatorAndWorker(),
        new NobodyRetries(),
        new ModelAsksAgain(),
        new Outage(),
        new Crash(),
        new FreshWorker(),
        new Incident(),
        new ThroughTheGateway(),
        new Probe(),
        new PartialBatch(),
        new VersionConflict(),
        new FlakyRead(),
        new DeadRead());
  }

  static Story withId(String id) {
    return all().stream().filter(story -> story.id().equals(id)).findFirst().orElseThrow();
  }
}
