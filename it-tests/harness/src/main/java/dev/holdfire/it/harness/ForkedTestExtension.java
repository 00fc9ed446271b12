package dev.holdfire.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestInstancePreDestroyCallback;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Sends each {@link ForkedTest} to the forks that it asks for. */
final class ForkedTestExtension
    implements TestTemplateInvocationContextProvider, TestInstancePreDestroyCallback {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    ForkedTest test = context.getRequiredTestMethod().getAnnotation(ForkedTest.class);
    List<TestTemplateInvocationContext> runs = new ArrayList<>();
    if (test.bothWays()) {
      runs.add(new Run(Jdk.current(), false, ""));
    }
    Jdk.all().forEach(jdk -> runs.add(new Run(jdk, true, test.settings())));
    return runs.stream();
  }

  /** JUnit makes an instance in this JVM too, which may have opened a server or a pool. */
  @Override
  public void preDestroyTestInstance(ExtensionContext context) throws Exception {
    if (context.getRequiredTestInstance() instanceof AutoCloseable unused) {
      unused.close();
    }
  }

  private record Run(Jdk jdk, boolean guarded, String settings)
      implements TestTemplateInvocationContext, InvocationInterceptor {
    @Override
    public String getDisplayName(int index) {
      return jdk + (guarded ? " with the agent" : " without the agent");
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public void interceptTestTemplateMethod(
        Invocation<Void> here, ReflectiveInvocationContext<Method> test, ExtensionContext context)
        throws Exception {
      here.skip();
      ExtensionContext.Store forks = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
      Run run =
          guarded && context.getRequiredTestInstance() instanceof ForkSettings late
              ? new Run(jdk, true, (settings.isEmpty() ? "" : settings + ",") + late.moreSettings())
              : this;
      ForkProcess fork = forks.getOrComputeIfAbsent(run, Run::start, ForkProcess.class);
      try {
        fork.run(context.getRequiredTestClass(), test.getExecutable(), getDisplayName(0));
      } finally {
        if (!fork.isAlive()) {
          forks.remove(run, ForkProcess.class).close();
        }
      }
    }

    private ForkProcess start() {
      Jvm jvm = Jvm.on(jdk).options("-Dit.guarded=" + guarded);
      try {
        return new ForkProcess(guarded ? jvm.withAgent(settings) : jvm);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
