package dev.holdfire.demo.runner;

import dev.holdfire.demo.story.Story;
import java.util.ArrayList;
import java.util.List;

/** Everything that is wrong with the guarded run. */
record Verdict(List<String> problems) {

  static Verdict on(Run guarded, List<Story> stories) {
    List<String> problems = new ArrayList<>();
    boolean anySpans = stories.stream().anyMatch(story -> !guarded.result(story).spans().isEmpty());
    for (Story story : stories) {
      StoryResult result = guarded.result(story);
      story
          .expectation()
          .problem(result.tally(), result.reply())
          .ifPresent(problem -> problems.add(story.title() + ": " + problem + "."));
      if (anySpans && result.spans().isEmpty()) {
        problems.add(story.title() + ": no spans arrived.");
      }
    }
    if (!anySpans) {
      problems.add("No spans arrived.");
    }
    return new Verdict(List.copyOf(problems));
  }

  boolean passed() {
    return problems.isEmpty();
  }
}
