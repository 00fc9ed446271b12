package dev.holdfire.agent.integration.host.batch;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Set;

/** Chunk-oriented steps: the tasklet of Spring Batch 5, which 6 still has, and the step of 6. */
public final class SpringBatchIntegration implements Integration {
  private static final String ITEM = "org.springframework.batch.core.step.item.";
  private static final String TASKLET_STEP =
      "org.springframework.batch.core.step.tasklet.TaskletStep";
  private static final String SIMPLE = ITEM + "SimpleChunkProcessor";
  private static final String TOLERANT = ITEM + "FaultTolerantChunkProcessor";
  private static final String STEP = ITEM + "ChunkOrientedStep";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_BATCH;
  }

  @Override
  public String library() {
    return "Spring Batch";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(TASKLET_STEP, named("doExecute"), StepAdvice.class),
        new Hook.Around(ITEM + "ChunkOrientedTasklet", named("execute"), TaskletAdvice.class),
        new Hook.Around(SIMPLE, named("transform"), TaskletAdvice.Transform.class),
        new Hook.Around(TOLERANT, named("transform"), TaskletAdvice.Transform.class),
        new Hook.AtCall(SIMPLE, named("transform"), AFTER, "next", TaskletAdvice.class, "nextItem"),
        new Hook.AtCall(
            TOLERANT, named("transform"), AFTER, "next", TaskletAdvice.class, "nextItem"),
        new Hook.Around(SIMPLE, named("doProcess"), TaskletAdvice.Processing.class),
        new Hook.Around(SIMPLE, named("writeItems"), TaskletAdvice.Write.class),
        new Hook.Around(TOLERANT, named("scan"), TaskletAdvice.Scan.class),
        skips(TOLERANT, "shouldSkip"),
        new Hook.Around(STEP, named("doExecute"), StepAdvice.class),
        new Hook.Around(STEP, named("processNextChunk"), ChunkStepAdvice.class),
        new Hook.Around(STEP, named("readItem"), ChunkStepAdvice.Read.class),
        new Hook.Around(STEP, named("processItem"), ChunkStepAdvice.Processing.class),
        new Hook.Around(STEP, named("doWrite"), ChunkStepAdvice.Write.class),
        new Hook.Around(STEP, named("scan"), ChunkStepAdvice.Scan.class),
        new Hook.AtCall(
            STEP,
            namedOneOf("doProcess", "doWrite"),
            BEFORE,
            "execute",
            ChunkStepAdvice.class,
            "retried"),
        skips(STEP, "doSkipInProcess", "writeChunk", "scan"));
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(STEP);
  }

  private static Hook skips(String type, String... methods) {
    return new Hook.AtCall(
        type, namedOneOf(methods), INSTEAD, "shouldSkip", SkipAdvice.class, "shouldSkip");
  }
}
