package dev.holdfire.it.kotlin

import dev.holdfire.Incidental
import dev.holdfire.Mutating
import dev.holdfire.RepeatBlockedException
import dev.holdfire.it.harness.Fork
import java.io.IOException
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat

/** The limit only turns a hang into a failure. */
fun coroutine(body: suspend CoroutineScope.() -> Unit): Unit = runBlocking {
  withTimeout(60_000, body)
}

inline fun failureOf(work: () -> Unit): Throwable? = runCatching(work).exceptionOrNull()

/** What a test expects with the agent, and without it. */
fun <T> either(guarded: T, bare: T): T = if (Fork.guarded()) guarded else bare

@Mutating
suspend fun write(@Suppress("unused") order: String, @Incidental body: suspend () -> Unit) = body()

/** Whether the repeat of a write that has failed is refused. */
suspend fun isHeldAfter(body: suspend () -> Unit): Boolean {
  val order = Fork.unique()
  assertThat(failureOf { write(order, body) }).isInstanceOf(IOException::class.java)
  return failureOf { write(order) {} } is RepeatBlockedException
}
