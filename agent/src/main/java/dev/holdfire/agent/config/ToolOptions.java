package dev.holdfire.agent.config;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code holdfire.tool.<name>.*} settings of one tool. Null is "not set".
 *
 * @param key paths in {@link PathSyntax}, as are {@code incidental} and {@code show}
 */
public record ToolOptions(
    Settings.@Nullable Mode mode,
    @Nullable String name,
    @Nullable Boolean idempotent,
    @Nullable Boolean matchArguments,
    @Nullable Dedupe dedupe,
    Settings.@Nullable OnMismatch onMismatch,
    @Nullable Duration waitLimit,
    Set<String> notAppliedOn,
    @Nullable Pattern notAppliedWhen,
    @Nullable Boolean transactional,
    @Nullable String probe,
    @Nullable ReadToolProbe readToolProbe,
    @Nullable Integer maxAttempts,
    @Nullable Duration budget,
    @Nullable ScopeFrom scopeFrom,
    @Nullable Integer repeatLimit,
    Settings.@Nullable EvidenceMode evidence,
    @Nullable List<String> metaKeys,
    @Nullable Duration window,
    @Nullable Duration keyWindow,
    @Nullable Duration probeSettle,
    @Nullable Duration probeEvery,
    @Nullable List<String> key,
    List<String> show,
    List<String> incidental) {

  public static final ToolOptions NONE =
      new ToolOptions(
          null, null, null, null, null, null, null, Set.of(), null, null, null, null, null, null,
          null, null, null, null, null, null, null, null, null, List.of(), List.of());
}
