package dev.locktrial.spring;

import dev.locktrial.LeaseLostException;

/**
 * A lost lease stopped a {@link Locked} call that had already committed, so it has no result and
 * must not simply be repeated.
 *
 * <p>{@link LeaseLostException} is neither its supertype nor its cause, because a retry rule for
 * that would match both.
 */
public final class LeaseLostAfterCommitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LeaseLostAfterCommitException(LeaseLostException loss) {
    super("The call committed a transaction, and then could not go on. " + loss.getMessage());
    setStackTrace(loss.getStackTrace());
  }
}
