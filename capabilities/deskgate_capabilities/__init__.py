"""What Deskgate offers to agents."""
