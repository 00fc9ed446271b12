package dev.holdfire.demo.runner;

import dev.holdfire.demo.story.Performance;
import dev.holdfire.demo.story.Story;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One run of the application through all stories, against a fresh service and collector. */
record Run(Map<String, StoryResult> resultsByStoryId, String log, List<String> operatorsTerminal) {

  static Run of(ApplicationJvm jvm, List<Story> stories)
      throws IOException, InterruptedException, RunFailedException {
    OnCall onCall = new OnCall(jvm);
    HelpDeskService service = new HelpDeskService(stories, jvm::kill, onCall);
    SpanReceiver receiver = new SpanReceiver();
    ApplicationJvm.Output output;
    try (LoopbackServer serviceServer = new LoopbackServer(service);
        LoopbackServer collectorServer = new LoopbackServer(receiver)) {
      output = jvm.run(stories, serviceServer.address(), collectorServer.address());
    }

    Map<String, StoryResult> results = new HashMap<>();
    for (Story story : stories) {
      Performance performance = Performance.readFrom(output.transcript(), story);
      List<ExportedSpan> spans =
          receiver.spans().stream().filter(span -> performance.wasRunningAt(span.start())).toList();
      results.put(story.id(), new StoryResult(service.tally(story), performance.reply(), spans));
    }
    return new Run(Map.copyOf(results), output.log(), onCall.terminal());
  }

  StoryResult result(Story story) {
    return Objects.requireNonNull(resultsByStoryId.get(story.id()), story.id());
  }
}
