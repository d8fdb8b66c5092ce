// The second control's subject.
void 0;
