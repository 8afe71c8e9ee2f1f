import type { ReactNode } from 'react';
import { ForEditors } from '../account/role.tsx';
import { graphql, useChange } from '../api/client.ts';
import { Problem } from '../ui/states.tsx';

const Withdraw = graphql(`
  mutation Withdraw($id: ID!, $withdrawn: Boolean!) { setImageWithdrawn(id: $id, withdrawn: $withdrawn) { id } }
`);

export function WithdrawButton({
  id,
  withdrawn,
  small,
  what,
}: {
  id: string;
  withdrawn: boolean;
  small?: boolean;
  what?: string;
}): ReactNode {
  const change = useChange(Withdraw);
  return (
    <ForEditors>
      <button
        type="button"
        className={small ? 'small' : undefined}
        onClick={() => change.mutate({ id, withdrawn: !withdrawn })}
      >
        {withdrawn ? 'Restore' : 'Remove'}
        {what}
      </button>
      <Problem error={change.error} />
    </ForEditors>
  );
}
