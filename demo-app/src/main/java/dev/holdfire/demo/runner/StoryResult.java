package dev.holdfire.demo.runner;

import dev.holdfire.demo.story.Tally;
import java.util.List;

/** What one story did in one run. */
record StoryResult(Tally tally, String reply, List<ExportedSpan> spans) {}
