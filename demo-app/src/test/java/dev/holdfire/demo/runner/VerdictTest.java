package dev.holdfire.demo.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.demo.story.Stories;
import dev.holdfire.demo.story.Story;
import dev.holdfire.demo.story.Tally;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The failures that no agent setting can provoke in {@link DemoIT}. */
class VerdictTest {
  private static final List<ExportedSpan> SPANS =
      List.of(new ExportedSpan("1", "", "execute_tool any", Instant.EPOCH, Map.of()));
  private static final StoryResult GOOD = new StoryResult(Tally.WRITE, "", SPANS);

  @Test
  void passesARunThatMeetsEveryExpectation() {
    assertThat(verdictWithFirstStory(GOOD).passed()).isTrue();
  }

  @Test
  void failsAWriteThatNeverHappened() {
    assertThat(verdictWithFirstStory(new StoryResult(Tally.NOTHING, "", SPANS)).problems())
        .containsExactly("Spring Retry repeats a write: 1 ticket missing.");
  }

  @Test
  void failsOneStoryWithoutSpans() {
    assertThat(verdictWithFirstStory(new StoryResult(GOOD.tally(), "", List.of())).problems())
        .containsExactly("Spring Retry repeats a write: no spans arrived.");
  }

  private static Verdict verdictWithFirstStory(StoryResult first) {
    List<Story> stories = Stories.all().subList(0, 2);
    return Verdict.on(
        new Run(Map.of(stories.get(0).id(), first, stories.get(1).id(), GOOD), "", List.of()),
        stories);
  }
}
