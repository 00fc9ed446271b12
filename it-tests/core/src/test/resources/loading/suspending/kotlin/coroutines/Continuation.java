package kotlin.coroutines;

/** Stands in for the type that the Kotlin compiler appends to a suspend function's parameters. */
public interface Continuation<T> {}
